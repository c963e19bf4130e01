#include "translator/ir/Build.h"
#include "translator/vector/LowerVector.h"
#include "translator/vector/Normalize.h"

namespace cu2asc::vector {
namespace {

using namespace ir;

class SharedPlacer {
public:
  explicit SharedPlacer(Kernel &kernel) : kernel_(kernel) {}

  std::uint64_t run() {
    std::uint64_t bytes = 0;
    for (const Storage storage : {Storage::Shared, Storage::DynamicShared})
      for (const Object *object : objectsUsed(kernel_.body))
        if (object->storage == storage) starts_[object] = std::exchange(bytes, bytes + llvm::alignTo(object->size, 32));
    findPointers();
    editEachStmt(kernel_.body, [&](Stmt &stmt) {
      place_ = stmt.place;
      if (const Variable *offset = offsets_.lookup(stmt.target)) {
        stmt.target = offset;
        stmt.operands[0] = offsetOf(stmt.operands[0]);
        return;
      }
      for (ExprPtr &operand : stmt.operands)
        operand =
            &operand == stmt.operands.data() && !isLoad(stmt) && addressIn(stmt) ? address(operand) : value(operand);
    });
    return bytes;
  }

private:
  bool isShared(const ExprPtr &pointer) const {
    const Expr &root = *rootOf(pointer);
    if (root.op == Op::Select) return isShared(root.operands[1]) || isShared(root.operands[2]);
    return root.object || offsets_.contains(root.variable);
  }

  void findPointers() {
    for (std::size_t before = -1; std::exchange(before, offsets_.size()) != offsets_.size();)
      forEachStmt(kernel_.body, [&](const Stmt &stmt) {
        if (stmt.is(Stmt::Kind::Assign) && isShared(stmt.operands[0]) && !offsets_.contains(stmt.target))
          offsets_[stmt.target] = kernel_.add(Variable{.name = stmt.target->name, .temporary = stmt.target->temporary});
      });
  }

  ExprPtr offsetOf(const ExprPtr &pointer) const {
    const std::vector<ExprPtr> &operands = pointer->operands;
    if (pointer->object) return constant(Type::I32, starts_.at(pointer->object));
    if (offsets_.contains(pointer->variable)) return read(offsets_.at(pointer->variable));
    if (pointer->op == Op::Select) return select(value(operands[0]), offsetOf(operands[1]), offsetOf(operands[2]));
    if (pointer->op != Op::Offset) throw Unsupported{place_, "a pointer may point at shared or at other memory"};
    return binary(Op::Add, offsetOf(operands[0]), binary(Op::Mul, narrowed(value(operands[1])), pointer->integer()));
  }

  /// The low 32 bits, computed in 32 bits.
  static ExprPtr narrowed(const ExprPtr &index) {
    if (sizeOf(index->type) == 8 && (index->op == Op::Add || index->op == Op::Sub || index->op == Op::Mul))
      return binary(index->op, narrowed(index->operands[0]), narrowed(index->operands[1]));
    return convert(Type::I32, index);
  }

  ExprPtr address(const ExprPtr &pointer) const {
    if (!isShared(pointer)) return value(pointer);
    return targetValue(Type::LocalPointer, "$0", {offsetOf(pointer)});
  }

  ExprPtr value(const ExprPtr &expr) const {
    return replace(expr, [&](const ExprPtr &node) -> ExprPtr {
      if (node->op == Op::Load) return load(node->type, address(node->operands[0]), node->isVolatile);
      if (isShared(node)) throw Unsupported{place_, "it uses the address of shared memory as a value"};
      return nullptr;
    });
  }

  Kernel &kernel_;
  SourcePlace place_;
  llvm::DenseMap<const Object *, std::uint64_t> starts_;
  llvm::DenseMap<const Variable *, const Variable *> offsets_;
};

} // namespace

std::uint64_t placeSharedMemory(Kernel &kernel) { return SharedPlacer(kernel).run(); }

} // namespace cu2asc::vector
