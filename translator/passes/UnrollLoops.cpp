#include "translator/analysis/Loops.h"
#include "translator/ir/Build.h"
#include "translator/ir/Walk.h"
#include "translator/passes/Passes.h"

namespace cu2asc::ir {

bool unrollLoops(Kernel &kernel, unsigned maxTrips, llvm::function_ref<bool(const Stmt &, const Variable *)> wanted) {
  constexpr std::size_t kMaxUnrolledStatements = 300;
  bool changed = false;
  editEachBlock(kernel.body, [&](Block &block) {
    for (std::size_t i = block.size(); i-- > 0;) {
      const auto counted = findCountedLoop(block, i);
      const auto trips = counted ? constantTrips(block[i], *counted, maxTrips) : std::nullopt;
      if (!trips || *trips * countStmts(block[i].body) > kMaxUnrolledStatements || !wanted(block[i], counted->counter))
        continue;
      Stmt loop = std::move(block[i]);
      Block copies;
      for (unsigned trip = 0; trip < *trips; ++trip) {
        appendInPlaceOf(copies, loop.body, loop);
        loop.comment.clear();
        editEachStmt(loop.body, [](Stmt &stmt) { stmt.comment.clear(); });
      }
      block.insert(block.erase(block.begin() + static_cast<std::ptrdiff_t>(i)), copies.begin(), copies.end());
      changed = true;
    }
  });
  return changed;
}

} // namespace cu2asc::ir
