/// Sees through shared memory that only passes values between the threads of a block.
///
///   s[ty][tx] = f(tx, ty); barrier; ... s[ty][i] ...  =>  ... f(i, ty) ...
///
/// That holds if each thread writes an element of its own and the reader's element has a writer, which become
/// requirements on the block's shape. The caller sees to the barriers.
#pragma once

#include "translator/cube/IndexSpace.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace cu2asc::cube {

class SharedTiles {
public:
  /// Gives one value for an element that two paths left differently; a null value is unknown.
  using Chooser = llvm::function_ref<ir::ExprPtr(const ir::ExprPtr &, const ir::ExprPtr &)>;

  /// `path` holds the conditions of the branches around the store.
  void store(IndexSpace &space, const Address &address, const ir::ExprPtr &value, const std::vector<ir::ExprPtr> &path);
  /// Gives `unknown`, which has the load's type, where the writer took another path.
  ir::ExprPtr load(IndexSpace &space, const Address &address, const ir::ExprPtr &unknown) const;
  /// At the end of a branch that `depth` others surround.
  void merge(const SharedTiles &otherwise, std::size_t depth, Chooser choose);
  void forget() { writes_.clear(); }

private:
  /// What every thread stored with one statement.
  struct Write {
    const ir::Object *object; ///< Null for dynamic shared memory, whatever its name.
    Polynomial bytes;
    ir::ExprPtr value;
    std::vector<ir::ExprPtr> path; ///< Other threads may not have come this way.

    bool hasPlaceOf(const Write &other) const { return object == other.object && bytes == other.bytes; }
  };

  const Write &findWrite(IndexSpace &space, const Address &address) const;

  std::vector<Write> writes_;
};

} // namespace cu2asc::cube
