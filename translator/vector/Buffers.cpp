#include "translator/vector/Buffers.h"

#include "translator/ir/Build.h"
#include "translator/ir/Walk.h"

#include <llvm/ADT/MapVector.h>

namespace cu2asc::vector {
namespace {

using namespace ir;

constexpr unsigned kMasksPerSlot = 32;

VariableSet tensorsIn(llvm::ArrayRef<ExprPtr> operands) {
  VariableSet tensors;
  for (const ExprPtr &operand : operands) tensors.set_union(variablesRead(operand));
  tensors.remove_if([](const Variable *variable) { return !variable->lanes; });
  return tensors;
}

bool isInMailbox(const Resources &resources, const Variable *tensor) {
  return llvm::is_contained(llvm::map_range(resources.mailboxes, std::mem_fn(&Mailbox::tensor)), tensor);
}

bool hasOwnMemory(const Resources &resources, const Variable *tensor) {
  return llvm::any_of(resources.windows, [&](const Window &window) { return window.tensor == tensor; }) ||
         isInMailbox(resources, tensor) ||
         llvm::any_of(resources.tensors, [&](const Placement &placed) { return placed.tensor == tensor; });
}

bool removeUnread(Block &body, const Resources &resources) {
  VariableSet read;
  forEachStmt(body, [&](const Stmt &stmt) {
    VariableSet tensors = tensorsIn(stmt.operands);
    if ((stmt.marks & kDefines) != 0) tensors.remove(stmt.operands[0]->variable);
    read.set_union(tensors);
  });
  bool removed = false;
  editEachBlock(body, [&](Block &block) {
    removed |= 0 != std::erase_if(block, [&](const Stmt &stmt) {
                 const Variable *result = (stmt.marks & kDefines) != 0 ? stmt.operands[0]->variable : nullptr;
                 return result && !read.contains(result) && !hasOwnMemory(resources, result);
               });
  });
  return removed;
}

/// Whether what the window held before is still needed once `source` has its first value.
bool isBusy(llvm::ArrayRef<Stmt> statements, const Variable *source, const ExprPtr &window) {
  bool hasBegun = false;
  for (const Stmt &stmt : statements) {
    bool usesSource = false, usesWindow = false;
    forEachNode(stmt, [&](const ExprPtr &node) {
      usesSource |= node->variable == source;
      usesWindow |= equal(node, window);
    });
    if (usesWindow && (hasBegun || (usesSource && (stmt.marks & kInPlace) == 0))) return true;
    hasBegun |= usesSource;
  }
  return false;
}

/// A value that is copied to an output, at the end of its life, may as well live there.
void computeInWindows(Block &body, const Resources &resources) {
  const VariableCounts mentions = countReads(body);
  editEachBlock(body, [&](Block &block) {
    for (std::size_t i = block.size(); i-- > 0;) {
      if ((block[i].marks & kCopy) == 0) continue;
      const ExprPtr window = block[i].operands[0];
      const Variable *source = block[i].operands[1]->variable;
      if (!source || !hasOwnMemory(resources, tensorsIn(window)[0]) || hasOwnMemory(resources, source)) continue;
      if (isInMailbox(resources, tensorsIn(window)[0])) continue; // It has no memory until just before the copy.
      if (countReads(Block(block.begin(), block.begin() + static_cast<std::ptrdiff_t>(i) + 1)).lookup(source) !=
          mentions.lookup(source))
        continue;
      if (isBusy(llvm::ArrayRef(block).take_front(i), source, window)) continue;
      block.erase(block.begin() + static_cast<std::ptrdiff_t>(i));
      replace(block, [&](const ExprPtr &node) { return node->variable == source ? window : nullptr; });
    }
  });
}

/// `t = f(...); x = t;` becomes `x = f(...);`.
void computeInPlace(Block &body, const Resources &resources) {
  const VariableCounts mentions = countReads(body);
  editEachBlock(body, [&](Block &block) {
    for (std::size_t i = block.size(); i-- > 1;) {
      if ((block[i].marks & kAllLanes) == 0) continue;
      const ExprPtr copy = block[i].operands[0];
      const Variable *source = block[i].operands[1]->variable;
      Stmt &maker = block[i - 1];
      if (!copy->variable || !source || source->type != copy->type || (maker.marks & kDefines) == 0 ||
          maker.operands[0]->variable != source || mentions.lookup(source) != 2 || hasOwnMemory(resources, source) ||
          hasOwnMemory(resources, copy->variable) || tensorsIn(maker.operands).contains(copy->variable) ||
          !equal(maker.operands.back(), block[i].operands.back()))
        continue;
      maker.operands[0] = copy;
      block.erase(block.begin() + static_cast<std::ptrdiff_t>(i));
    }
  });
}

/// From a tensor's first mention to its last, counted in statements. A loop that it enters counts whole.
class Lifetimes {
public:
  struct Span {
    unsigned first = 0;
    unsigned last = 0;
    bool startsInPlace = false;
  };

  explicit Lifetimes(const Block &body) { walk(body); }

  llvm::MapVector<const Variable *, Span> spans;

private:
  void walk(const Block &block) {
    for (const Stmt &stmt : block) {
      const unsigned start = ++now_;
      for (const Variable *tensor : tensorsIn(stmt.operands))
        spans.insert({tensor, {now_, now_, (stmt.marks & kInPlace) != 0}}).first->second.last = now_;
      walk(stmt.body);
      walk(stmt.otherwise);
      if (!stmt.isLoop()) continue;
      ++now_;
      for (auto &[tensor, span] : spans)
        if (span.first <= start && span.last >= start) span.last = now_;
    }
  }

  unsigned now_ = 0;
};

class BarrierInserter {
public:
  explicit BarrierInserter(const Resources &resources) {
    for (const Placement &placed : resources.tensors)
      memory_[placed.tensor] = placed.slot * kMasksPerSlot + placed.part;
    for (const Window &window : resources.windows) memory_[window.tensor] = -static_cast<int>(memory_.size()) - 1;
    for (const Mailbox &mailbox : resources.mailboxes) memory_[mailbox.tensor] = -static_cast<int>(memory_.size()) - 1;
  }

  /// With `endsTile`, queues order whatever touches only their windows.
  void run(Block &block, bool endsTile) {
    Block result;
    for (Stmt &stmt : block) {
      const bool isOtherPhase = (stmt.marks & kPhases & ~kCompute) != 0;
      const bool isScalar = stmt.is(Stmt::Kind::Assign) &&
                            !anyNode(stmt.operands[0], [](const Expr &node) { return node.op == Op::Target; });
      if (!isOtherPhase && !isScalar && ((stmt.marks & kUnordered) == 0 || conflicts(stmt))) settle(result);
      if ((stmt.marks & kUnordered) != 0) note(stmt);
      if (!isOtherPhase && (!stmt.body.empty() || !stmt.otherwise.empty())) {
        run(stmt.body, false);
        run(stmt.otherwise, false);
      }
      result.push_back(std::move(stmt));
    }
    if (!endsTile || llvm::any_of(touched_, [](int place) { return place >= 0; })) settle(result);
    block = std::move(result);
  }

private:
  int writtenBy(const Stmt &stmt) const { return memory_.at(tensorsIn(stmt.operands[0])[0]); }

  bool conflicts(const Stmt &stmt) const {
    return touched_.contains(writtenBy(stmt)) || llvm::any_of(tensorsIn(stmt.operands), [&](const Variable *tensor) {
             return written_.contains(memory_.at(tensor));
           });
  }

  void note(const Stmt &stmt) {
    written_.insert(writtenBy(stmt));
    for (const Variable *tensor : tensorsIn(stmt.operands)) touched_.insert(memory_.at(tensor));
  }

  void settle(Block &block) {
    if (touched_.empty()) return;
    block.push_back(targetStatement("AscendC::PipeBarrier<PIPE_V>();"));
    block.back().marks = kCompute;
    touched_.clear();
    written_.clear();
  }

  llvm::DenseMap<const Variable *, int> memory_;
  std::set<int> touched_;
  std::set<int> written_;
};

} // namespace

void pruneInstructions(Block &body, const Resources &resources) {
  while (removeUnread(body, resources)) continue;
  computeInWindows(body, resources);
  computeInPlace(body, resources);
}

void placeTensors(const Block &body, Resources &resources) {
  for (Placement &placed : resources.tensors)
    placed.slot = std::exchange(resources.workSlots, resources.workSlots + placed.slots);
  struct Holder {
    unsigned until;
    unsigned bytes;
  };
  std::vector<Holder> slots;
  std::vector<Holder> masks;
  const unsigned firstFree = resources.workSlots;
  for (const auto &[tensor, span] : Lifetimes(body).spans) {
    if (hasOwnMemory(resources, tensor)) continue;
    std::vector<Holder> &pool = tensor->type == Type::Bool ? masks : slots;
    auto holder = llvm::find_if(pool, [&](const Holder &other) {
      return other.until < span.first ||
             (other.until == span.first && span.startsInPlace && other.bytes == sizeOf(tensor->type));
    });
    if (holder == pool.end()) holder = pool.insert(holder, Holder{});
    *holder = {span.last, sizeOf(tensor->type)};
    const auto number = static_cast<unsigned>(holder - pool.begin());
    resources.tensors.push_back(tensor->type == Type::Bool ? Placement{.tensor = tensor, .part = number}
                                                           : Placement{tensor, firstFree + number});
  }
  resources.workSlots += slots.size();
  for (Placement &placed : resources.tensors) {
    if (placed.tensor->type != Type::Bool) continue;
    placed.slot = resources.workSlots + placed.part / kMasksPerSlot;
    placed.part %= kMasksPerSlot;
  }
  resources.workSlots += llvm::divideCeil(masks.size(), kMasksPerSlot);
}

void insertBarriers(Block &body, const Resources &resources) { BarrierInserter(resources).run(body, true); }

} // namespace cu2asc::vector
