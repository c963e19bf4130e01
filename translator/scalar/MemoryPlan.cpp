#include "translator/scalar/MemoryPlan.h"

#include "translator/ir/Build.h"

#include <llvm/Support/MathExtras.h>

namespace cu2asc::scalar {

using namespace ir;

ExprPtr MemoryPlan::place(const Object &object) {
  constexpr std::uint64_t kMaxBlockThreads = 1024;
  const bool isDynamic = object.storage == Storage::DynamicShared;
  const bool isPrivate = object.storage == Storage::Private;
  const bool perThread = object.storage == Storage::Exchange || (isPrivate && options_.threadsCoexist);
  const std::uint64_t size = perThread ? object.size : llvm::alignTo(std::max<std::uint64_t>(object.size, 1), 32);
  const std::uint64_t worst = isDynamic ? options_.dynamicSharedBytes : perThread ? size * kMaxBlockThreads : size;
  const bool fits = !options_.blocksCoexist && worstLocalBytes_ + worst <= options_.localBytes;
  if (fits) worstLocalBytes_ += worst;

  Footprint &footprint = fits ? local : workspace;
  if (isDynamic)
    footprint.hasDynamicShared = true;
  else
    (perThread ? footprint.perThread : footprint.fixed) += size;

  const ExprPtr bytes = isDynamic ? targetValue(Type::U32, "grid.sharedBytes")
                        : perThread
                            ? binary(Op::Mul, targetValue(Type::U32, "grid.slots"), static_cast<std::int64_t>(size))
                            : constant(Type::U32, size);
  const Variable *base = kernel_.add(Variable{object.name, fits ? Type::LocalPointer : Type::Pointer, object.element});
  const ExprPtr allBytes = options_.blocksCoexist
                               ? binary(Op::Mul, targetValue(Type::U64, "grid.blocks"), convert(Type::U64, bytes))
                               : bytes;
  setUp.push_back(assign(base, targetValue(base->type, fits ? "local.Take($0)" : "spill.Take($0)", {allBytes})));

  ExprPtr address = read(base);
  if (options_.blocksCoexist)
    address = offset(address,
                     binary(Op::Mul, convert(Type::U64, builtin(Builtin::BlockRank, 0)), convert(Type::U64, bytes)), 1);
  return perThread && isPrivate ? offset(address, threadRank(), size) : address;
}

} // namespace cu2asc::scalar
