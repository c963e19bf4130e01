#include "translator/ir/Build.h"
#include "translator/vector/LowerVector.h"
#include "translator/vector/Normalize.h"

namespace cu2asc::vector {

using namespace ir;

std::uint64_t placeLocalArrays(Kernel &kernel, const Variable *lane) {
  if (objectsUsed(kernel.body).empty()) return 0;
  inlineIndexes(kernel);
  struct Layout {
    std::uint64_t start;
    unsigned elementSize;
  };
  llvm::DenseMap<const Object *, Layout> layouts;
  std::uint64_t bytesPerLane = 0;
  editEachStmt(kernel.body, [&](Stmt &stmt) {
    ExprPtr address = addressIn(stmt);
    if (const Object *array = address ? rootOf(address)->object : nullptr) {
      const unsigned size = sizeOf(accessedType(stmt));
      const auto [layout, isNew] = layouts.try_emplace(array, Layout{bytesPerLane, size});
      if (isNew) bytesPerLane += array->size;
      ExprPtr byte = constant(Type::I32, layout->second.start);
      for (; address->op == Op::Offset; address = address->operands[0]) {
        const ExprPtr step = binary(Op::Mul, convert(Type::I32, address->operands[1]), address->integer());
        if (size != layout->second.elementSize ||
            (step->isConstant() ? step->integer() : address->integer()) % size != 0)
          break;
        byte = binary(Op::Add, step, byte);
      }
      if (!address->object || size != layout->second.elementSize)
        throw Unsupported{stmt.place, "it uses a local array as elements of several sizes"};
      const ExprPtr row = binary(Op::Mul, byte, convert(Type::I32, targetValue(Type::U32, "kTileLanes")));
      address = targetValue(Type::LocalPointer, "$0", {binary(Op::Add, row, binary(Op::Mul, read(lane), size))});
      stmt.operands[0] = isLoad(stmt) ? load(accessedType(stmt), address) : address;
    }
    for (const ExprPtr &operand : stmt.operands)
      if (anyNode(operand, [](const Expr &node) { return node.object; }))
        throw Unsupported{stmt.place, "it keeps a pointer into a local array"};
  });
  return bytesPerLane;
}

} // namespace cu2asc::vector
