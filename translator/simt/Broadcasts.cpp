#include "translator/ir/Build.h"
#include "translator/simt/Steps.h"

namespace cu2asc::simt {
namespace {

using namespace ir;
using Kind = Stmt::Kind;
using Word = std::pair<const Object *, std::int64_t>;

/// Adds the fixed places of shared memory that the statement reads whatever branches a thread takes.
void addBroadcasts(const Stmt &stmt, std::vector<Word> &words) {
  for (const ExprPtr &operand : stmt.operands)
    forEachNode(operand, [&](const ExprPtr &node) {
      const std::optional<Word> word = node->op == Op::Load ? fixedAddress(node->operands[0]) : std::nullopt;
      if (word && word->first->storage != Storage::Private && !node->isVolatile) words.push_back(*word);
    });
  if (stmt.isLoop())
    for (const Stmt &inner : stmt.body) addBroadcasts(inner, words);
}

bool mayOverwrite(const Stmt &stmt, const std::vector<Word> &words) {
  return anyStmt(stmt, [&](const Stmt &inner) {
    if (!inner.is(Kind::Store)) return false;
    if (const std::optional<Word> word = fixedAddress(inner.operands[0])) return llvm::is_contained(words, *word);
    return llvm::is_contained(llvm::make_first_range(words), rootOf(inner.operands[0])->object);
  });
}

/// A barrier between two such statements could keep a thread from the write that another waits for.
bool mayMeetOthers(const Stmt &stmt) {
  return anyStmt(stmt, [](const Stmt &inner) {
    return (inner.is(Kind::Effect) && inner.effect <= Effect::Fence) || loadsVolatile(inner);
  });
}

/// Every thread that comes to one of the block's own barriers passes each point between its statements.
void guardBlock(Block &block, bool repeats, Diagnostics &diagnostics) {
  for (Stmt &stmt : block) {
    guardBlock(stmt.body, stmt.isLoop(), diagnostics);
    guardBlock(stmt.otherwise, false, diagnostics);
  }
  for (std::size_t barrier = 0; barrier < block.size(); ++barrier) {
    if (!isBlockBarrier(block[barrier])) continue;
    std::vector<Word> words;
    std::size_t lastRead = barrier;
    for (std::size_t step = barrier + 1; repeats || step < block.size(); ++step) {
      const Stmt &stmt = block[step % block.size()];
      if (mayMeetOthers(stmt)) break;
      if (mayOverwrite(stmt, words)) {
        diagnostics.add("added-barrier", block[lastRead].place,
                        "a thread may overwrite this shared value before all have read it, so a barrier now follows");
        block.insert(block.begin() + static_cast<std::ptrdiff_t>(lastRead) + 1, effect(Effect::Barrier));
        break;
      }
      const std::size_t known = words.size();
      addBroadcasts(stmt, words);
      if (words.size() > known) lastRead = step % block.size();
    }
  }
}

} // namespace

void guardBroadcasts(Kernel &kernel, Diagnostics &diagnostics) { guardBlock(kernel.body, false, diagnostics); }

} // namespace cu2asc::simt
