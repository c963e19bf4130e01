// DMA moves a tile as it does for the vector unit, and hardware threads compute on it in local memory.
#include "translator/ir/Build.h"
#include "translator/passes/Passes.h"
#include "translator/simt/LowerSimt.h"
#include "translator/vector/Normalize.h"
#include "translator/vector/Vectorizer.h"

namespace cu2asc::vector {
namespace {

using namespace ir;

/// Calls `edit` on the copy of each load and store that a window serves.
void editTransfers(const Block &original, Block &copy, const std::vector<Transfer> &transfers,
                   llvm::function_ref<void(Stmt &, const Transfer &, std::size_t)> edit) {
  for (const auto [stmt, edited] : llvm::zip(original, copy)) {
    editTransfers(stmt.body, edited.body, transfers, edit);
    editTransfers(stmt.otherwise, edited.otherwise, transfers, edit);
    for (const Transfer &transfer : transfers)
      for (const auto [index, access] : llvm::enumerate(transfer.accesses))
        if (access.stmt == &stmt) edit(edited, transfer, index);
  }
}

/// One lane's work, with its queued accesses in the windows. `pointers` gains how to get each window's address.
Block workOfLane(const Kernel &kernel, const LaneSpace &lanes, const std::vector<Transfer> &transfers,
                 const Variable *count, Substitution &pointers) {
  llvm::DenseMap<const Transfer *, const Variable *> windows;
  for (const Transfer &transfer : transfers) {
    const Variable *tensor = transfer.window.tensor;
    const Type type = storedType(transfer.accesses[0].type);
    windows[&transfer] = kernel.add(Variable{tensor->name, Type::LocalPointer, type});
    const std::string name = type == Type::U32 ? "uint32_t" : memoryTypeName(type);
    pointers[windows[&transfer]] =
        targetValue(Type::LocalPointer, "(__ubuf__ " + name + " *)$0.GetPhyAddr()", {read(tensor)});
  }
  Block body = kernel.body;
  editTransfers(kernel.body, body, transfers, [&](Stmt &stmt, const Transfer &transfer, std::size_t index) {
    const ExprPtr lane = read(lanes.column);
    const ExprPtr group = transfer.stride > 0 ? lane : binary(Op::Sub, binary(Op::Sub, read(count), 1), lane);
    const ExprPtr element = binary(Op::Add, binary(Op::Mul, group, std::abs(transfer.stride)), transfer.fields[index]);
    const ExprPtr address = offset(read(windows[&transfer]), element, sizeOf(transfer.accesses[index].type));
    stmt.operands[0] = isLoad(stmt) ? load(stmt.target->type, address) : address;
  });
  editEachBlock(body,
                [](Block &block) { std::erase_if(block, [](const Stmt &stmt) { return (stmt.marks & kPlan) != 0; }); });
  removeDeadCode(body);
  return body;
}

} // namespace

void splitWideStores(Kernel &kernel) {
  expandEachStmt(kernel.body, [&](Stmt stmt) {
    if (!stmt.is(Stmt::Kind::Store) || sizeOf(stmt.operands[1]->type) != 8) return only(std::move(stmt));
    const Variable *bits = kernel.temporary("bits", Type::U64);
    return Block{assign(bits, bitcast(Type::U64, stmt.operands[1])),
                 store(stmt.operands[0], convert(Type::U32, read(bits))),
                 store(offset(stmt.operands[0], 4), convert(Type::U32, binary(Op::Shr, read(bits), 32)))};
  });
}

Block Vectorizer::lowerCopies(const Block &block) {
  return capture([&] {
    for (const Stmt &stmt : block) {
      place_ = stmt.place;
      if (const auto [transfer, index] = transferOf(stmt); transfer) {
        if (index == (isLoad(stmt) ? 0 : transfer->accesses.size() - 1)) emitTransfer(*transfer, index);
        continue;
      }
      Stmt copy = stmt;
      copy.comment.clear();
      copy.body = lowerCopies(stmt.body);
      copy.otherwise = lowerCopies(stmt.otherwise);
      emit(std::move(copy));
    }
  });
}

void stageThreads(Program &program, const LaneSpace &lanes, const std::vector<Transfer> &transfers,
                  const Target &target) {
  Kernel &kernel = program.kernel;
  const auto isQueued = [&](const Stmt &stmt) {
    return llvm::any_of(transfers, [&](const Transfer &transfer) {
      return llvm::is_contained(llvm::map_range(transfer.accesses, std::mem_fn(&Access::stmt)), &stmt);
    });
  };
  // Nothing keeps the threads' cache in step with DMA, so what they read past the windows must not change.
  const auto needsDirectOrder = [&](const Stmt &stmt) {
    if (isLoad(stmt)) return (stmt.marks & kLate) != 0 || stmt.operands[0]->isVolatile;
    return stmt.is(Stmt::Kind::Effect) || (stmt.is(Stmt::Kind::Store) && !isQueued(stmt));
  };
  if (transfers.empty() || program.resources.usesShared || anyStmt(kernel.body, needsDirectOrder))
    throw Unsupported{kernel.place, "not all its stores can be queued"};

  const Variable *count = kernel.add(Variable{.name = "count"});
  Substitution values{{count, targetValue(Type::I32, "static_cast<int32_t>(tile.count)")}};
  Kernel threads = kernel;
  const ExprPtr lane = read(lanes.column);
  Block work = workOfLane(kernel, lanes, transfers, count, values);
  work.push_back(assign(lanes.column, binary(Op::Add, lane, kMaxBlockThreads)));
  threads.body = {
      assign(lanes.column, targetValue(Type::I32, "static_cast<int32_t>(cu2asc::simt::HardwareThread().x)")),
      loop(binary(Op::Lt, lane, read(count)), std::move(work))};
  replace(threads.body, [&](const ExprPtr &node) -> ExprPtr {
    if (node->op != Op::Builtin) return nullptr;
    for (const auto &[variable, value] : values)
      if (equal(value, node)) return read(variable);
    const std::string name =
        (node->builtin == Builtin::GridDim ? "gridDim" : "blockDim") + std::string(1, "XYZ"[node->bits]);
    return read(values.try_emplace(kernel.add(Variable{name, node->type}), node).first->first);
  });
  simt::legalizeForThreads(threads, *target.threads);

  ThreadFunction &function = program.threads.emplace(ThreadFunction{.body = std::move(threads.body)});
  VariableSet inputs = variablesRead(function.body);
  inputs.set_subtract(variablesAssigned(function.body));
  std::string call = "(dim3(cu2asc::kCoreThreads)";
  std::vector<ExprPtr> arguments;
  for (const Variable *input : inputs) {
    function.inputs.push_back(input);
    call += ", $" + std::to_string(arguments.size());
    arguments.push_back(values.contains(input) ? values[input] : read(input));
  }

  Diagnostics unused;
  Block body = Vectorizer({kernel, VectorRules::of(target.name), lanes, targetValue(Type::U32, "tile.count"), transfers,
                           program.needsBuffersApart},
                          program.resources, unused)
                   .runCopies();
  program.resources.tensors.clear(); // Threads put each field in its place themselves.
  body.push_back(targetStatement(call + ");", std::move(arguments)));
  body.back().marks = kCompute;
  kernel.body = std::move(body);
}

} // namespace cu2asc::vector
