#include "translator/analysis/Polynomial.h"
#include "translator/ir/Build.h"
#include "translator/passes/Passes.h"
#include "translator/vector/Axes.h"
#include "translator/vector/Packs.h"

namespace cu2asc::vector {
namespace {

using namespace ir;
using Kind = Stmt::Kind;

constexpr std::size_t kMaxFields = 16;
constexpr std::size_t kMaxNodes = 400;

ExprPtr addressOfField(const ExprPtr &first, const ExprPtr &other, Type type, std::size_t number,
                       const Variable *field) {
  const auto bytes = (Polynomial::ideal(other) - Polynomial::ideal(first)).constant();
  if (bytes == 0) return first;
  return bytes == static_cast<std::int64_t>(number * sizeOf(type)) ? offset(first, read(field), sizeOf(type)) : nullptr;
}

class Reroller {
public:
  Reroller(const Kernel &kernel, const Variable *field) : assignments_(countAssignments(kernel.body)), field_(field) {}

  /// The one store that does field `field` of what these do, or nothing.
  std::optional<Stmt> generalize(llvm::ArrayRef<Stmt> run) {
    std::vector<Stmt> stores;
    Substitution values;
    for (const Stmt &stmt : run) {
      if (stmt.is(Kind::Store) && !stmt.isVolatile) {
        stores.push_back(stmt);
        for (ExprPtr &operand : stores.back().operands) operand = substitute(operand, values);
      } else if (!stmt.is(Kind::Assign) || assignments_.lookup(stmt.target) != 1) {
        return std::nullopt;
      } else if (const ExprPtr value = substitute(stmt.operands[0], values); readsMemory(value)) {
        if (countNodes(value) > kMaxNodes) return std::nullopt;
        values[stmt.target] = value;
      }
    }
    fields = stores.size();
    if (fields < 2 || fields > kMaxFields) return std::nullopt;
    std::optional<Stmt> general;
    for (std::size_t number = 1; number < fields; ++number) {
      const ExprPtr address = addressOfField(stores[0].operands[0], stores[number].operands[0],
                                             stores[0].operands[1]->type, number, field_);
      const ExprPtr value = valueOfField(stores[0].operands[1], stores[number].operands[1], number, field_);
      if (!address || !value || !reads(address, field_) || (general && !equal(general->operands[1], value)))
        return std::nullopt;
      general = store(address, value);
    }
    general->place = stores[0].place;
    return general;
  }

  std::size_t fields = 0;

private:
  VariableCounts assignments_;
  const Variable *field_;
};

} // namespace

ExprPtr valueOfField(const ExprPtr &first, const ExprPtr &other, std::size_t number, const Variable *field) {
  if (equal(first, other)) return first;
  if (first->op != other->op || first->type != other->type || first->text != other->text ||
      first->bits != other->bits || first->operands.empty() || first->operands.size() != other->operands.size())
    return nullptr;
  std::vector<ExprPtr> operands;
  for (const auto [own, theirs] : llvm::zip(first->operands, other->operands))
    operands.push_back(first->op == Op::Load ? addressOfField(own, theirs, first->type, number, field)
                                             : valueOfField(own, theirs, number, field));
  return llvm::is_contained(operands, nullptr) ? nullptr : rebuild(first, std::move(operands));
}

void rerollFields(Kernel &kernel) {
  Block *block = &kernel.body;
  while (llvm::count_if(*block, hasSideEffects) == 1) {
    Stmt &worker = *llvm::find_if(*block, hasSideEffects);
    if (!worker.otherwise.empty()) return;
    block = &worker.body;
  }
  const auto end = std::find_if(block->rbegin(), block->rend(), hasSideEffects).base();
  const Variable *field = kernel.add(Variable{.name = "field"});
  Reroller reroller(kernel, field);
  const std::optional<Stmt> general = reroller.generalize(llvm::ArrayRef(*block).take_front(end - block->begin()));
  if (!general) return;
  const Stmt next = assign(field, binary(Op::Add, read(field), 1));
  block->insert(end, {assign(field, constant(Type::I32, 0)),
                      loop(binary(Op::Lt, read(field), static_cast<std::int64_t>(reroller.fields)), {*general, next})});
  std::erase_if(*block, [](const Stmt &stmt) { return stmt.is(Kind::Store); });
  removeDeadCode(kernel.body);
}

} // namespace cu2asc::vector
