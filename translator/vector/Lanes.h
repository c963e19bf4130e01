/// How values depend on the lane. A value is uniform, affine (first + stride * lane), or else varying.
#pragma once

#include "translator/analysis/Uniformity.h"

namespace cu2asc::vector {

/// The variables that stand for a lane's position. Nothing assigns them.
struct LaneSpace {
  const ir::Variable *column = nullptr;
  const ir::Variable *row = nullptr;
  ir::ExprPtr width; ///< The lanes in a row; null where there is only one row.

  bool isPosition(const ir::Expr &node) const {
    return node.variable && (node.variable == column || node.variable == row);
  }
  bool affects(const ir::ExprPtr &expr) const;
  ir::ExprPtr atFirstLane(const ir::ExprPtr &expr) const;
};

/// Steps from one lane to the next and from one row to the next, as 64-bit integers. For addresses they are bytes.
struct Strides {
  ir::ExprPtr column;
  ir::ExprPtr row;
};

/// Which values of a kernel are uniform, and the strides of those that are affine.
class Shapes {
public:
  /// The variables in `varying` count as such whatever is assigned to them.
  Shapes(const ir::Block &body, const LaneSpace &lanes, const ir::VariableSet &varying = {});

  bool varies(const ir::Variable *variable) const { return uniformity_.varies(variable); }
  bool varies(const ir::ExprPtr &expr) const { return uniformity_.varies(expr); }
  /// Whether it depends on anything that varies but the lane's position.
  bool readsLanes(const ir::ExprPtr &expr) const;
  std::optional<Strides> stridesOf(const ir::ExprPtr &expr) const;

private:
  LaneSpace lanes_;
  ir::Uniformity uniformity_;
};

/// How much the index or address grows when the variable grows by 1; null if that depends on the variable itself.
ir::ExprPtr strideOf(const ir::ExprPtr &expr, const ir::Variable *variable);

/// Null unless the stride is plainly a multiple of the size.
ir::ExprPtr dividedBy(const ir::ExprPtr &bytes, std::int64_t size);
inline ir::ExprPtr inElements(const ir::ExprPtr &bytes, ir::Type type) { return dividedBy(bytes, ir::sizeOf(type)); }

/// Whether the launcher can compute it, safely, from the kernel's arguments and the launch's shape.
bool isKnownAtLaunch(const ir::Kernel &kernel, const ir::ExprPtr &expr);

/// The operands of a chain of `&&`.
std::vector<ir::ExprPtr> conjunctsOf(const ir::ExprPtr &condition);
ir::ExprPtr conjunction(const std::vector<ir::ExprPtr> &conditions);

/// The same comparison with its operands swapped.
ir::ExprPtr mirrored(const ir::ExprPtr &comparison);

/// Whether unsigned arithmetic in it could pass below zero.
bool mayWrapBelowZero(const ir::ExprPtr &expr);

/// A 64-bit argument without the spelling of a conversion that C++ makes by itself.
ir::ExprPtr brief(const ir::ExprPtr &number);

/// Whether it is the variable, perhaps widened or with another signedness.
bool isJust(const ir::ExprPtr &expr, const ir::Variable *variable);

/// The type that lanes of this type are kept in; nothing for those that need 64 bits.
std::optional<ir::Type> laneType(ir::Type type);

} // namespace cu2asc::vector
