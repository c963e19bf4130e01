#include "translator/ir/Build.h"
#include "translator/ir/Walk.h"
#include "translator/passes/Passes.h"

#include <llvm/ADT/IntEqClasses.h>

namespace cu2asc::ir {
namespace {

/// Numbers each assignment and each meeting of paths, then joins those that a read can see.
class WebFinder {
public:
  explicit WebFinder(Kernel &kernel) : kernel_(kernel) {}

  void run() {
    walk(kernel_.body);
    joinWhatIsRead();
    for (const Mention &mention : mentions_) rename(mention);
    Block zeros;
    for (unsigned id = 0; id < values_.size(); ++id) {
      const Value &value = values_[id];
      if (value.isEntry && value.isRead && assigned_.contains(value.variable))
        zeros.push_back(assign(webOf(id), constant(value.variable->type, 0)));
    }
    kernel_.body.insert(kernel_.body.begin(), zeros.begin(), zeros.end());
  }

private:
  struct Value {
    const Variable *variable;
    llvm::SmallVector<unsigned, 2> sources;
    bool isEntry = false;
    bool isRead = false;
  };

  struct Mention {
    Stmt *stmt;
    llvm::SmallVector<unsigned, 4> reads;
    std::optional<unsigned> result;
  };

  unsigned add(Value value) {
    values_.push_back(std::move(value));
    return values_.size() - 1;
  }

  unsigned current(const Variable *variable) {
    const auto [entry, isNew] = current_.try_emplace(variable, values_.size());
    return isNew ? add({.variable = variable, .isEntry = true}) : entry->second;
  }

  void walk(Block &block) {
    for (Stmt &stmt : block) {
      const VariableSet changed = stmt.body.empty() && stmt.otherwise.empty() ? VariableSet{} : variablesAssigned(stmt);
      std::vector<unsigned> merged;
      for (const Variable *variable : changed) {
        const unsigned before = current(variable);
        merged.push_back(add({variable, {before}}));
        if (stmt.isLoop()) current_[variable] = merged.back();
      }
      noteMention(stmt);
      walk(stmt.body);
      for (const auto [variable, merge] : llvm::zip(changed, merged)) {
        if (stmt.isLoop())
          values_[merge].sources.push_back(std::exchange(current_[variable], merge));
        else
          std::swap(values_[merge].sources[0], current_[variable]);
      }
      if (stmt.isLoop()) continue;
      walk(stmt.otherwise);
      for (const auto [variable, merge] : llvm::zip(changed, merged))
        values_[merge].sources.push_back(std::exchange(current_[variable], merge));
    }
  }

  void noteMention(Stmt &stmt) {
    Mention mention{&stmt};
    for (const ExprPtr &operand : stmt.operands)
      forEachNode(operand, [&](const ExprPtr &node) {
        if (node->variable) mention.reads.push_back(current(node->variable));
      });
    if (stmt.target) {
      assigned_.insert(stmt.target);
      mention.result = current_[stmt.target] = add({stmt.target});
    }
    mentions_.push_back(std::move(mention));
  }

  void joinWhatIsRead() {
    webs_.grow(values_.size());
    std::vector<unsigned> pending;
    for (const Mention &mention : mentions_) llvm::append_range(pending, mention.reads);
    while (!pending.empty()) {
      const unsigned id = pending.back();
      pending.pop_back();
      if (std::exchange(values_[id].isRead, true)) continue;
      for (const unsigned source : values_[id].sources) {
        webs_.join(id, source);
        pending.push_back(source);
      }
    }
    webs_.compress();
  }

  const Variable *webOf(unsigned id) {
    const Variable *&variable = variables_[webs_[id]];
    const Variable *original = values_[id].variable;
    if (!variable) variable = kept_.insert(original).second ? original : kernel_.add(*original);
    return variable;
  }

  void rename(const Mention &mention) {
    Substitution renamed;
    for (const unsigned id : mention.reads)
      if (webOf(id) != values_[id].variable) renamed[values_[id].variable] = read(webOf(id));
    if (!renamed.empty())
      for (ExprPtr &operand : mention.stmt->operands) operand = substitute(operand, renamed);
    if (mention.result) mention.stmt->target = webOf(*mention.result);
  }

  Kernel &kernel_;
  std::vector<Value> values_;
  std::vector<Mention> mentions_;
  llvm::DenseMap<const Variable *, unsigned> current_;
  llvm::DenseSet<const Variable *> assigned_;
  llvm::DenseSet<const Variable *> kept_;
  llvm::IntEqClasses webs_;
  llvm::DenseMap<unsigned, const Variable *> variables_;
};

} // namespace

void splitWebs(Kernel &kernel) { WebFinder(kernel).run(); }

} // namespace cu2asc::ir
