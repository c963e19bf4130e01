#include "translator/analysis/Uniformity.h"
#include "translator/ir/Build.h"
#include "translator/passes/Passes.h"
#include "translator/scalar/Steps.h"
#include "translator/scalar/ThreadLevel.h"

#include <llvm/ADT/MapVector.h>

namespace cu2asc::scalar {
namespace {

using namespace ir;
using Kind = Stmt::Kind;

bool synchronizes(const Stmt &stmt) {
  return anyStmt(stmt, [](const Stmt &inner) { return inner.isCollective(); });
}

/// One loop over the threads, with the uniform assignments that can stand before and after it.
class Stretch {
public:
  Stretch(Block &output, std::string head) : output_(output), head_(std::move(head)) {}

  void addUniform(Stmt stmt) {
    const auto isLate = [&](const Expr &node) { return setAfter_.contains(node.variable); };
    if (!used_.contains(stmt.target) && !anyNode(stmt.operands[0], isLate)) return output_.push_back(std::move(stmt));
    setAfter_.insert(stmt.target);
    used_.insert(stmt.target);
    used_.set_union(variablesRead(stmt.operands[0]));
    after_.push_back(std::move(stmt));
  }

  /// `active` is null where every thread is.
  void addPerThread(Stmt stmt, const Variable *active) {
    Block block = only(std::move(stmt));
    const VariableSet needed = variablesRead(block);
    if (llvm::any_of(needed, [&](const Variable *variable) { return setAfter_.contains(variable); })) close();
    used_.set_union(needed);
    if (active && (!std::exchange(endsMasked_, true) || body_.back().operands[0]->variable != active))
      body_.push_back(branch(read(active), {}));
    endsMasked_ = active;
    append(active ? body_.back().body : body_, std::move(block));
  }

  void close() {
    if (!body_.empty()) output_.push_back(repeat(head_, std::exchange(body_, {})));
    append(output_, std::exchange(after_, {}));
    used_.clear();
    setAfter_.clear();
    endsMasked_ = false;
  }

private:
  Block &output_;
  std::string head_;
  Block body_;
  Block after_;
  VariableSet used_;
  VariableSet setAfter_;
  bool endsMasked_ = false;
};

class LockStep {
public:
  LockStep(Kernel &kernel, bool wholeGrid)
      : kernel_(kernel),
        head_(wholeGrid ? "for (at.StartThreads(AscendC::GetBlockIdx()); at.HasWork(); at.NextGridThread())"
                        : "for (at.FirstThread(); at.HasThread(); at.NextThread())"),
        uniformity_(
            kernel.body,
            [wholeGrid](const Expr &node) {
              return isThreadPosition(node) || node.op == Op::Load || (wholeGrid && isBlockPosition(node));
            },
            threadLevelVariables(kernel.body, synchronizes)) {}

  void run(llvm::function_ref<ExprPtr(const Variable &)> slotFor) {
    kernel_.body = lower(std::move(kernel_.body), nullptr, nullptr);
    recompute();
    removeDeadCode(kernel_.body);
    keepInSlots(slotFor);
  }

private:
  using Ending = llvm::function_ref<void(Stretch &)>;

  /// Which threads take a path, and whether any does.
  struct Mask {
    const Variable *active;
    const Variable *any;
  };

  Mask newMask() {
    const Mask mask{kernel_.temporary("active", Type::Bool), kernel_.temporary("any_active", Type::Bool)};
    masks_.insert(mask.active);
    return mask;
  }

  static void setMask(Stretch &stretch, const Mask &mask, const Variable *outer, const ExprPtr &condition) {
    stretch.addUniform(assign(mask.any, boolean(false)));
    stretch.addPerThread(assign(mask.active, outer ? binary(Op::And, read(outer), condition) : condition), nullptr);
    stretch.addPerThread(assign(mask.any, binary(Op::Or, read(mask.any), read(mask.active))), nullptr);
  }

  Block lower(Block block, const Variable *active, Ending ending) {
    Block output;
    Stretch stretch(output, head_);
    for (Stmt &stmt : block) {
      if (stmt.isCollective())
        stretch.close();
      else if (stmt.is(Kind::Assign) && !uniformity_.varies(stmt.target))
        stretch.addUniform(std::move(stmt));
      else if (!synchronizes(stmt))
        stretch.addPerThread(std::move(stmt), active);
      else
        lowerControl(std::move(stmt), active, stretch, output);
    }
    if (ending) ending(stretch);
    stretch.close();
    return output;
  }

  void lowerControl(Stmt stmt, const Variable *active, Stretch &stretch, Block &output) {
    const ExprPtr condition = stmt.operands[0];
    if (!uniformity_.varies(condition)) {
      stretch.close();
      stmt.body = lower(std::move(stmt.body), active, nullptr);
      stmt.otherwise = lower(std::move(stmt.otherwise), active, nullptr);
      return output.push_back(std::move(stmt));
    }
    const Mask taken = newMask();
    const Mask other = newMask();
    Block otherwise = std::exchange(stmt.otherwise, {});
    setMask(stretch, taken, active, condition);
    if (!otherwise.empty()) setMask(stretch, other, active, negation(read(taken.active)));
    stretch.close();
    const auto testAgain = [&](Stretch &last) { setMask(last, taken, taken.active, condition); };
    stmt.operands[0] = read(taken.any);
    stmt.body = lower(std::move(stmt.body), taken.active, stmt.isLoop() ? Ending(testAgain) : nullptr);
    output.push_back(std::move(stmt));
    if (!otherwise.empty())
      output.push_back(branch(read(other.any), lower(std::move(otherwise), other.active, nullptr)));
  }

  bool isPerThread(const Variable *variable) const { return uniformity_.varies(variable) || masks_.contains(variable); }

  void forEachThreadLoop(llvm::function_ref<void(Block &)> edit) {
    editEachStmt(kernel_.body, [&](Stmt &stmt) {
      if (stmt.is(Kind::Repeat)) edit(stmt.body);
    });
  }

  /// Indices and guards are cheaper to work out again than to keep.
  void recompute() {
    constexpr std::size_t kMaxNodes = 16;
    const VariableCounts assignments = countAssignments(kernel_.body);
    llvm::MapVector<const Variable *, ExprPtr> recipes;
    const auto isUnsteady = [&](const Expr &node) {
      return node.op == Op::Target || assignments.lookup(node.variable) > 1 ||
             (node.variable && isPerThread(node.variable) && !recipes.contains(node.variable));
    };
    forEachThreadLoop([&](Block &body) {
      VariableSet needed = variablesRead(body);
      Block again;
      for (const auto &[variable, value] : llvm::reverse(recipes)) {
        if (!needed.contains(variable)) continue;
        again.insert(again.begin(), assign(variable, value));
        needed.set_union(variablesRead(value));
      }
      forEachStmt(body, [&](const Stmt &stmt) {
        if (!stmt.is(Kind::Assign) || assignments.lookup(stmt.target) != 1) return;
        const ExprPtr &value = stmt.operands[0];
        if (!mayFault(value) && countNodes(value) <= kMaxNodes && !anyNode(value, isUnsteady))
          recipes[stmt.target] = value;
      });
      body.insert(body.begin(), again.begin(), again.end());
    });
    forEachThreadLoop([&](Block &body) {
      llvm::DenseMap<const Variable *, const Variable *> copies;
      for (const Variable *variable : variablesAssigned(body))
        if (recipes.contains(variable)) copies[variable] = kernel_.add(*variable);
      rename(body, copies);
    });
  }

  /// The first and the last loop over the threads that need a variable's slot.
  struct Span {
    unsigned first, last;
  };
  using Spans = llvm::MapVector<const Variable *, Span>;

  void findSpans(const Block &block, Spans &spans, unsigned &position) const {
    for (const Stmt &stmt : block) {
      const unsigned start = position;
      if (stmt.is(Kind::Repeat)) {
        for (const Variable *variable : mentionedIn(stmt.body))
          if (isPerThread(variable)) spans.insert({variable, {position, position}}).first->second.last = position;
        ++position;
        continue;
      }
      findSpans(stmt.body, spans, position);
      findSpans(stmt.otherwise, spans, position);
      if (!stmt.isLoop()) continue;
      for (auto &[variable, span] : spans)
        if (span.first < start && span.last >= start) span.last = position - 1;
    }
  }

  void keepInSlots(llvm::function_ref<ExprPtr(const Variable &)> slotFor) {
    // A slot named after its one variable reads better, so they are reused only where there are many.
    constexpr std::size_t kMaxNamedSlots = 12;
    Spans spans;
    unsigned position = 0;
    findSpans(kernel_.body, spans, position);
    spans.remove_if([](const auto &entry) { return entry.second.first == entry.second.last; });
    const bool reuses = spans.size() > kMaxNamedSlots;
    std::map<Type, std::vector<std::pair<ExprPtr, unsigned>>> busyUntil;
    Substitution slots;
    for (const auto &[variable, span] : spans) {
      auto &known = busyUntil[variable->type];
      auto slot =
          llvm::find_if(known, [&, &span = span](const auto &other) { return reuses && other.second < span.first; });
      if (slot == known.end())
        slot = known.emplace(slot, slotFor(reuses ? Variable{"value", variable->type} : *variable), 0);
      slot->second = span.last;
      slots[variable] = slot->first;
    }
    forEachThreadLoop([&](Block &body) { body = useSlots(std::move(body), slots); });
  }

  static VariableSet mentionedIn(const Block &block) {
    VariableSet variables = variablesRead(block);
    variables.set_union(variablesAssigned(block));
    return variables;
  }

  /// A loop works on the variables themselves, fetched before it and put back after.
  static Block useSlots(Block block, const Substitution &slots) {
    Block output;
    for (Stmt &stmt : block) {
      if (stmt.isLoop()) {
        const Block whole = only(std::move(stmt));
        for (const Variable *variable : mentionedIn(whole))
          if (const ExprPtr slot = slots.lookup(variable))
            output.push_back(assign(variable, load(variable->type, slot)));
        append(output, whole);
        for (const Variable *variable : variablesAssigned(whole))
          if (const ExprPtr slot = slots.lookup(variable)) output.push_back(store(slot, read(variable)));
        continue;
      }
      for (ExprPtr &operand : stmt.operands)
        operand = replace(operand, [&](const ExprPtr &node) {
          const ExprPtr slot = slots.lookup(node->variable);
          return slot ? load(node->type, slot) : nullptr;
        });
      if (const ExprPtr slot = slots.lookup(stmt.target)) {
        stmt.kind = Kind::Store;
        stmt.target = nullptr;
        stmt.operands.insert(stmt.operands.begin(), slot);
      }
      stmt.body = useSlots(std::move(stmt.body), slots);
      stmt.otherwise = useSlots(std::move(stmt.otherwise), slots);
      output.push_back(std::move(stmt));
    }
    return output;
  }

  Kernel &kernel_;
  std::string head_;
  Uniformity uniformity_;
  llvm::DenseSet<const Variable *> masks_;
};

} // namespace

void splitAtBarriers(Kernel &kernel, bool wholeGrid, llvm::function_ref<ExprPtr(const Variable &)> slotFor) {
  LockStep(kernel, wholeGrid).run(slotFor);
}

} // namespace cu2asc::scalar
