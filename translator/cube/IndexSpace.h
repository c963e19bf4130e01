/// The integers of a launch as polynomials, and what the launcher must test for that reading to be right.
///
/// A symbol is a position, which runs from 0 up to an extent (a thread, a block, a trip round a loop), or a value that
/// is the same for the whole launch. No symbol is negative. A claim that cannot be proved here becomes a requirement.
#pragma once

#include "translator/cube/Polynomial.h"
#include "translator/ir/Kernel.h"

namespace cu2asc::cube {

struct SymbolInfo {
  enum class Kind : std::uint8_t { Given, Quotient, Minimum, Thread, Block, Trip };

  Kind kind = Kind::Given;
  ir::ExprPtr value;        ///< What the launcher evaluates for a Given; a variable for the others.
  Polynomial first, second; ///< The operands of a Quotient or a Minimum. A position's extent is `first`.

  bool isPosition() const { return kind >= Kind::Thread; }
};

/// What one reading of a kernel finds out and the next starts from.
struct Lessons {
  std::map<std::pair<ir::Builtin, unsigned>, std::int64_t> dimensions; ///< Those that can have only one value.
  ir::ExprPtr rowLength;                ///< The divisor by which the kernel splits `threadIdx.x` into two positions.
  bool splitsWholeGrid = false;         ///< It splits `blockIdx.x * blockDim.x + threadIdx.x` instead.
  const ir::Variable *output = nullptr; ///< The pointer that it stores through.
  ir::Type outputType = ir::Type::F32;
};

/// Thrown after adding to the lessons.
struct ReadAgain {};

struct Address {
  ir::ExprPtr root;
  Polynomial bytes;
};

/// A conjunction.
struct Guard {
  std::vector<Polynomial> notNegative;
  std::vector<ir::ExprPtr> uniform; ///< Other conditions, which the launcher can evaluate.
};

/// How one linear thread number stands for two positions.
struct Split {
  Symbol quotient, remainder;
  Polynomial divisor, threads;
};

class IndexSpace {
public:
  IndexSpace(const ir::Kernel &kernel, Lessons &lessons);

  const SymbolInfo &operator[](Symbol symbol) const { return symbols_[symbol]; }
  /// The positions that together pick a thread of the grid, threads' before blocks'.
  const std::vector<Symbol> &gridPositions() const { return gridPositions_; }
  const std::optional<Split> &gridSplit() const { return gridSplit_; }
  Symbol addTrip(const Polynomial &trips) { return addPosition(SymbolInfo::Kind::Trip, trips); }

  /// A builtin in terms of symbols.
  ir::ExprPtr valueOf(const ir::Expr &builtin) const;
  ir::ExprPtr expressionOf(const Polynomial &polynomial) const;

  /// The value of an integer expression, provided that it does not wrap round.
  Polynomial read(const ir::ExprPtr &integer);
  Address readAddress(const ir::ExprPtr &address);
  std::optional<Guard> readGuard(const ir::ExprPtr &condition);

  bool isUniform(const Polynomial &polynomial) const;
  /// Whether it depends on nothing but parameters and the launch's shape.
  bool isUniform(const ir::ExprPtr &expr) const;
  Polynomial quotient(const Polynomial &dividend, const Polynomial &divisor);
  Polynomial minimum(const Polynomial &a, const Polynomial &b);
  /// A bound over all positions.
  Polynomial highest(const Polynomial &polynomial) const;
  Polynomial lowest(const Polynomial &polynomial) const { return 0 - highest(0 - polynomial); }

  bool provesNotNegative(const Polynomial &uniform, unsigned effort = 3) const;
  /// At all positions.
  void requireOrder(const Polynomial &low, const Polynomial &high);
  void requireEqual(const Polynomial &a, const Polynomial &b);
  void require(const ir::ExprPtr &uniformCondition);

  /// In an order in which each is safe to evaluate once the earlier ones hold.
  const std::vector<Polynomial> &requiredNotNegative() const { return notNegative_; }
  const std::vector<ir::ExprPtr> &requiredConditions() const { return conditions_; }
  /// Magnitudes that must fit in a signed integer of so many bits.
  const std::map<unsigned, Polynomial> &requiredToFit() const { return magnitudes_; }
  /// The Givens that must not be negative.
  std::vector<Symbol> signedGivens() const;
  const Lessons &lessons() const { return lessons_; }

private:
  Symbol add(SymbolInfo symbol);
  Symbol addPosition(SymbolInfo::Kind kind, const Polynomial &extent);
  Polynomial addGridPosition(SymbolInfo::Kind kind, const Polynomial &extent);
  Polynomial derived(SymbolInfo::Kind kind, const Polynomial &first, const Polynomial &second);
  Polynomial given(const ir::ExprPtr &expr);
  Polynomial dimension(ir::Builtin which, unsigned axis);
  void splitThreads();

  /// Equal to the expression modulo the range of its type.
  Polynomial readWrapping(const ir::ExprPtr &integer);
  Polynomial readQuotient(const Polynomial &dividend, const Polynomial &divisor, const ir::ExprPtr &divisorExpr);
  bool readOrder(const ir::ExprPtr &low, const ir::ExprPtr &high, int margin, Guard &guard);
  bool isLaunchable(const ir::ExprPtr &expr) const;
  void requireToFit(const Polynomial &value, unsigned bits);
  void learnDimension(const Polynomial &notNegative);

  const ir::Kernel &kernel_;
  Lessons &lessons_;
  std::deque<SymbolInfo> symbols_;
  std::vector<Symbol> gridPositions_;
  std::optional<Split> gridSplit_;
  Polynomial threadIdx_[3], blockIdx_[3];
  std::map<Symbol, std::pair<std::int64_t, std::int64_t>> dimensionRanges_;
  std::vector<Polynomial> notNegative_;
  std::vector<ir::ExprPtr> conditions_;
  std::map<unsigned, Polynomial> magnitudes_;
};

} // namespace cu2asc::cube
