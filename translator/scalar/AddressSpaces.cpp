#include "translator/ir/Build.h"
#include "translator/ir/Walk.h"
#include "translator/scalar/Steps.h"

namespace cu2asc::scalar {
namespace {

using namespace ir;

/// A set of spaces: the null pointer is in none, and may take any.
enum Spaces : unsigned { kNone = 0, kGlobal = 1, kLocal = 2, kEither = 3 };

/// Set in the integer form of a pointer to local memory.
constexpr std::int64_t kLocalTag = std::int64_t{1} << 62;

Type typeFor(unsigned spaces) {
  return spaces == kEither ? Type::U64 : spaces == kLocal ? Type::LocalPointer : Type::Pointer;
}

class SpaceAssigner {
public:
  explicit SpaceAssigner(Kernel &kernel) : kernel_(kernel), assigned_(variablesAssigned(kernel.body)) {}

  void run() {
    do {
      changed_ = false;
      forEachStmt(kernel_.body, [&](const Stmt &stmt) { infer(stmt); });
    } while (changed_);
    expandEachStmt(kernel_.body, [&](Stmt stmt) { return lower(std::move(stmt)); });
  }

private:
  unsigned spacesOf(const ExprPtr &pointer) const {
    if (pointer->op == Op::Offset) return spacesOf(pointer->operands[0]);
    if (pointer->op == Op::Select) return spacesOf(pointer->operands[1]) | spacesOf(pointer->operands[2]);
    if (pointer->isConstant()) return kNone;
    if (assigned_.contains(pointer->variable)) return variables_.lookup(pointer->variable);
    if (pointer->variable) return pointer->type == Type::LocalPointer ? kLocal : kGlobal;
    return escaped_;
  }

  void widen(unsigned &spaces, unsigned more) {
    changed_ |= (spaces | more) != spaces;
    spaces |= more;
  }

  void infer(const Stmt &stmt) {
    if (stmt.target && isPointer(stmt.target->type)) {
      const unsigned spaces = spacesOf(stmt.operands[0]);
      widen(variables_[stmt.target], spaces);
    }
    if (stmt.is(Stmt::Kind::Store) && isPointer(stmt.operands[1]->type)) widen(escaped_, spacesOf(stmt.operands[1]));
    for (const ExprPtr &operand : stmt.operands)
      forEachNode(operand, [&](const ExprPtr &node) {
        if (node->op == Op::Convert && isPointer(node->operands[0]->type)) widen(escaped_, spacesOf(node->operands[0]));
      });
  }

  const Variable *retyped(const Variable *variable) {
    if (!isPointer(variable->type) || !assigned_.contains(variable)) return variable;
    const Variable *&result = retyped_[variable];
    Variable copy = *variable;
    copy.type = typeFor(variables_.lookup(variable));
    return result ? result : result = kernel_.add(std::move(copy));
  }

  /// Changes between the three forms of a pointer.
  static ExprPtr as(Type form, const ExprPtr &pointer) {
    if (pointer->type == form) return pointer;
    if (pointer->isConstant()) return constant(form, pointer->bits);
    if (form == Type::LocalPointer) return convert(form, binary(Op::And, convert(Type::U64, pointer), ~kLocalTag));
    if (pointer->type != Type::LocalPointer) return convert(form, pointer);
    const ExprPtr bits = convert(Type::U64, pointer);
    return convert(form, select(binary(Op::Eq, bits, 0), bits, binary(Op::Or, bits, kLocalTag)));
  }

  static ExprPtr isLocal(const ExprPtr &tagged) { return binary(Op::Ne, binary(Op::And, tagged, kLocalTag), 0); }

  ExprPtr lower(const ExprPtr &expr) {
    if (expr->variable) return read(retyped(expr->variable));
    std::vector<ExprPtr> operands;
    for (const ExprPtr &operand : expr->operands) operands.push_back(lower(operand));
    const bool fromPointer = !operands.empty() && isPointer(expr->operands[0]->type);
    const Type type = isPointer(expr->type) ? typeFor(spacesOf(expr)) : expr->type;
    if (expr->op == Op::Load) {
      const auto through = [&](Type form) { return load(type, as(form, operands[0]), expr->isVolatile); };
      if (operands[0]->type != Type::U64) return through(operands[0]->type);
      return select(isLocal(operands[0]), through(Type::LocalPointer), through(Type::Pointer));
    }
    if (expr->op == Op::Offset && type == Type::U64)
      return binary(Op::Add, operands[0],
                    binary(Op::Mul, convert(type, operands[1]), static_cast<std::int64_t>(expr->bits)));
    if (expr->op == Op::Select && isPointer(expr->type))
      return select(operands[0], as(type, operands[1]), as(type, operands[2]));
    if (expr->op == Op::Convert) return convert(type, fromPointer ? as(Type::U64, operands[0]) : operands[0]);
    if (isComparison(expr->op) && fromPointer) {
      const Type form = typeFor(spacesOf(expr->operands[0]) | spacesOf(expr->operands[1]));
      return binary(expr->op, as(form, operands[0]), as(form, operands[1]));
    }
    return rebuild(expr, std::move(operands));
  }

  Block lower(Stmt stmt) {
    const bool storesPointer = stmt.is(Stmt::Kind::Store) && isPointer(stmt.operands[1]->type);
    const bool setsPointer = stmt.target && isPointer(stmt.target->type);
    for (ExprPtr &operand : stmt.operands) operand = lower(operand);
    if (stmt.target) stmt.target = retyped(stmt.target);
    if (setsPointer) stmt.operands[0] = as(stmt.target->type, stmt.operands[0]);
    if (storesPointer) stmt.operands[1] = as(Type::U64, stmt.operands[1]);
    if ((!stmt.is(Stmt::Kind::Store) && !stmt.is(Effect::Atomic)) || stmt.operands[0]->type != Type::U64)
      return only(std::move(stmt));
    const auto through = [&](Type form) {
      Stmt access = stmt;
      access.operands[0] = as(form, stmt.operands[0]);
      return only(std::move(access));
    };
    return only(branch(isLocal(stmt.operands[0]), through(Type::LocalPointer), through(Type::Pointer)));
  }

  Kernel &kernel_;
  VariableSet assigned_;
  llvm::DenseMap<const Variable *, unsigned> variables_;
  llvm::DenseMap<const Variable *, const Variable *> retyped_;
  unsigned escaped_ = kGlobal; ///< Where a pointer that comes from memory or from an integer may point.
  bool changed_ = false;
};

} // namespace

void assignAddressSpaces(Kernel &kernel) { SpaceAssigner(kernel).run(); }

} // namespace cu2asc::scalar
