/// Which accesses of one thread can touch the same memory. Those of different threads cannot, or the program has a
/// race.
#pragma once

#include "translator/ir/Walk.h"

#include <llvm/ADT/MapVector.h>

namespace cu2asc::vector {

struct Access {
  const ir::Stmt *stmt = nullptr;
  ir::ExprPtr address;
  const ir::Variable *root = nullptr; ///< The parameter that it is an offset from; null if that is not known.
  ir::Type type = ir::Type::I32;
  bool writes = false;

  bool isShared() const { return address->type == ir::Type::LocalPointer; }
};

/// A variable that counts from 0 to just below `extent`, which the launcher can compute.
struct Axis {
  const ir::Variable *variable = nullptr;
  ir::ExprPtr extent;
  ir::ExprPtr pitch; ///< If set, a step along it does to the kernel just what so many lanes further do.
};

class Aliasing {
public:
  /// `rootsAreApart` says that the launcher has checked that no written parameter overlaps another.
  explicit Aliasing(const ir::Kernel &kernel, bool rootsAreApart = false);

  std::optional<Access> accessIn(const ir::Stmt &stmt) const;
  std::vector<Access> accessesIn(const ir::Block &block) const;
  bool mayOverlap(const Access &a, const Access &b) const;
  bool isRestricted(const Access &access) const;
  /// How many bytes `b` lies past `a`, if that is a constant.
  std::optional<std::int64_t> distance(const Access &a, const Access &b) const;

private:
  const ir::Variable *rootOf(const ir::ExprPtr &address, ir::VariableSet &visited) const;

  const ir::Kernel &kernel_;
  bool rootsAreApart_;
  llvm::DenseMap<const ir::Variable *, std::vector<ir::ExprPtr>> values_;
};

/// Whether the address depends on every position that the kernel reads, so that it is likely to be one thread's alone.
bool tellsThreadsApart(const ir::Kernel &kernel, const ir::ExprPtr &address);

/// Whether other threads may be writing what lies between the elements that this load's lanes want.
bool hasWritersBetween(const Aliasing &aliasing, const std::vector<Access> &all, const Access &load,
                       std::int64_t strideBytes);

/// Marks with `kLate` each load that may follow a write of the same memory. `inLockStep` is for threads that can see
/// each other's writes.
void markLateLoads(ir::Kernel &kernel, bool rootsAreApart, bool inLockStep);

/// Marks with `kLate` each load that any write may precede, as one in an earlier block can. A volatile load becomes
/// a plain one, unless its loop may be waiting for it to change.
void markLoadsOfOtherBlocks(ir::Kernel &kernel);

/// A launch-time test that the parameters that these accesses write overlap no other that they use. With
/// `allowsInPlace`, two may also be the very same where they are indexed alike. Null if there can be no such test.
ir::ExprPtr testOfApartness(const ir::Kernel &kernel, const std::vector<Access> &accesses,
                            const std::vector<Axis> &axes, bool allowsInPlace);

/// A launch-time test that accesses through one parameter at different points of `loops` never meet a write. Null if
/// there can be no such test. Variables in `changing` take several values in one trip. A loop's extent is null if it is
/// not known.
ir::ExprPtr testOfDistinctTrips(const ir::Kernel &kernel, const std::vector<Access> &accesses,
                                const std::vector<Axis> &loops, const ir::VariableSet &changing);

} // namespace cu2asc::vector
