// The reductions of a block in lock-step: over the trips of a wide loop, over a warp, and up a tree in shared memory.
#include "translator/analysis/Polynomial.h"
#include "translator/ir/Build.h"
#include "translator/vector/Blocks.h"
#include "translator/vector/Normalize.h"
#include "translator/vector/Packs.h"
#include "translator/vector/Vectorizer.h"
#include "translator/vector/Warps.h"

#include <llvm/ADT/Sequence.h>

namespace cu2asc::vector {
namespace {

using namespace ir;

constexpr const char *kHeader = "cu2asc/lane_folds.h";

std::string combine(Op op) {
  return std::string("cu2asc::Combine::") + (op == Op::Add ? "Add" : op == Op::Min ? "Min" : "Max");
}

bool isShared(const Stmt &stmt) { return addressIn(stmt) && addressIn(stmt)->type == Type::LocalPointer; }

} // namespace

ExprPtr Vectorizer::foldWarps(const Stmt &stmt) {
  const ExprPtr source = tensorOf(stmt.operands[0]);
  const ExprPtr result = newTensor(stmt.target->type);
  emitHelper(kHeader, "cu2asc::FoldWarps<" + combine(stmt.op) + ">", {result, source}, false, kDefines);
  return result;
}

bool Vectorizer::foldTrips(const Stmt &slices) {
  const VariableCounts assignments = countAssignments(slices.body);
  const auto termOf = [&](const Stmt &stmt) -> const Variable * {
    if (!stmt.is(Stmt::Kind::Assign) || !combinerOf(*stmt.operands[0]) || assignments.lookup(stmt.target) != 1)
      return nullptr;
    const std::vector<ExprPtr> &operands = stmt.operands[0]->operands;
    const std::size_t own = operands[0]->variable == stmt.target ? 0 : 1;
    const Variable *term = operands[1 - own]->variable;
    return operands[own]->variable == stmt.target && setWide_.contains(term) && shapes_.varies(term) ? term : nullptr;
  };
  if (!llvm::all_of(slices.body, termOf)) return false;
  const bool wasWide = std::exchange(context_.isWide, false); // It needs scratch for one row only.
  for (const Stmt &stmt : slices.body) {
    if (const unsigned fields = packSumFields(stmt)) {
      foldPacks(tensors_[stmt.target], tensors_[termOf(stmt)], fields);
      continue;
    }
    emitHelper(kHeader, "cu2asc::FoldRows<" + combine(*combinerOf(*stmt.operands[0])) + ">",
               {tensors_[stmt.target], tensors_[termOf(stmt)], context_.lanes.width}, false);
  }
  context_.isWide = wasWide;
  return true;
}

void Vectorizer::foldPacks(const ExprPtr &totals, ExprPtr terms, unsigned fields) {
  resources_.headers.insert("cu2asc/lane_packs.h");
  ExprPtr count = context_.count;
  for (unsigned left = fields; left > 1;) {
    const unsigned group = left >= 8 ? 8 : 2;
    const ExprPtr sums = newTensor(Type::F32);
    emit(targetStatement("cu2asc::SumNeighbours<" + std::to_string(group) + ">($0, $1, $2);", {sums, terms, count}),
         kCompute | kDefines);
    terms = sums;
    left /= group;
    count = binary(Op::Div, context_.count, fields / left);
  }
  const ExprPtr firstPack = binary(Op::Div, convert(Type::U64, read(wideFirst_)), fields);
  emit(
      targetStatement("cu2asc::AddRound($0, $1, $2, $3, $4);", {totals, terms, firstPack, context_.lanes.width, count}),
      kCompute);
}

bool Vectorizer::mergeShared(const Block &block, std::size_t index) {
  const Stmt &store = block[index];
  const ExprPtr &value = store.operands[1];
  if (index < 2 || context_.mask || context_.lanes.width || !combinerOf(*value)) return false;
  std::vector<ExprPtr> offsets;
  for (const Stmt *load : {&block[index - 2], &block[index - 1]}) {
    if (!isLoad(*load) || !isShared(*load) || assignments_.lookup(load->target) != 1) return false;
    const ExprPtr offset = addressIn(*load)->operands[0];
    const auto strides = elementStrides(offset, value->type);
    const auto isLoaded = [&](const ExprPtr &operand) { return operand->variable == load->target; };
    if (!strides || !strides->column->is(1) || llvm::none_of(value->operands, isLoaded)) return false;
    offsets.push_back(offset);
  }
  const Polynomial stored = Polynomial::exact(store.operands[0]->operands[0]);
  if (Polynomial::exact(offsets[0]) != stored) std::swap(offsets[0], offsets[1]);
  if (Polynomial::exact(offsets[0]) != stored) return false;
  emitHelper("cu2asc/shared_lanes.h",
             "shared.Merge<" + combine(*combinerOf(*value)) + ", " + memoryTypeName(value->type) + ">",
             {context_.lanes.atFirstLane(offsets[0]), context_.lanes.atFirstLane(offsets[1])}, false);
  return true;
}

bool Vectorizer::addToShared(const Block &block, std::size_t index) {
  const Stmt &store = block[index];
  const ExprPtr &value = store.operands[1];
  if (index == 0 || context_.mask || context_.lanes.width || combinerOf(*value) != Op::Add) return false;
  const Stmt &load = block[index - 1];
  const ExprPtr offset = store.operands[0]->operands[0];
  const auto strides = elementStrides(offset, value->type);
  if (!isLoad(load) || !equal(addressIn(load), store.operands[0]) || !strides || !strides->column->is(1)) return false;
  const std::size_t own = value->operands[0]->variable == load.target ? 0 : 1;
  if (value->operands[own]->variable != load.target) return false;
  emitHelper("cu2asc/shared_lanes.h", "shared.Add",
             {context_.lanes.atFirstLane(offset), tensorOf(value->operands[1 - own])}, false);
  return true;
}

bool Vectorizer::foldToBestTrip(const Stmt &slices) {
  const std::optional<RunningBest> found = findRunningBest(slices.body);
  const VariableSet inputs = variablesRead(slices.body);
  const auto isWide = [&](const Variable *variable) {
    return setWide_.contains(variable) && tensors_.contains(variable);
  };
  if (!found || !isWide(found->key) || inputs.contains(slices.operands[0]->variable) ||
      llvm::any_of(inputs, [&](const Variable *variable) {
        return perThread_.contains(variable) ||
               (isWide(variable) && (variable->type == Type::Bool || sizeOf(*laneType(variable->type)) != 4));
      }))
    return false;

  const ExprPtr width = context_.lanes.width;
  const ExprPtr offsets = newTensor(Type::I32);
  emitHelper(kHeader, std::string("cu2asc::FindBestRows<") + combine(found->op) + ">",
             {offsets, tensors_[found->key], width}, false, kDefines);
  const Variable *active = kernel_.temporary("active", Type::U32);
  emit(ir::assign(active, binary(Op::Min, width, context_.count)));
  Substitution wideTensors;
  for (const Variable *variable : llvm::make_filter_range(inputs, isWide)) {
    const ExprPtr best = newTensor(variable->type);
    emit(targetStatement("cu2asc::PickLanes($0, $1, $2, $3);", {best, tensors_[variable], offsets, read(active)}),
         kCompute | kDefines);
    wideTensors[variable] = std::exchange(tensors_[variable], best);
  }
  append(*out_,
         lowerIn({{context_.lanes.column, context_.lanes.row}, read(active), nullptr, true, ++contexts_}, slices.body));
  for (const auto &[variable, tensor] : wideTensors) tensors_[variable] = tensor;
  return true;
}

bool Vectorizer::storeFromLeaders(const Stmt &branch) {
  constexpr unsigned kMaxWarps = 32;
  if (context_.mask || context_.lanes.width || !branch.otherwise.empty()) return false;
  const auto isPlainStore = [&](const Stmt &stmt) {
    return stmt.is(Stmt::Kind::Store) && isShared(stmt) && laneType(accessedType(stmt)) &&
           sizeOf(accessedType(stmt)) == 4;
  };
  if (llvm::none_of(branch.body, isPlainStore)) return false;
  const ThreadNumbers threads(kernel_.body, context_.lanes.column);
  // What only works out an address from the thread's number is not needed.
  Block body = branch.body;
  std::erase_if(body, [&](const Stmt &stmt) {
    return stmt.is(Stmt::Kind::Assign) && threads.in(0, read(stmt.target))->isConstant();
  });
  const VariableSet skipped = variablesAssigned(branch);
  const auto isSkipped = [&](const Expr &node) { return skipped.contains(node.variable); };
  if (!llvm::all_of(body,
                    [&](const Stmt &stmt) { return isPlainStore(stmt) && !anyNode(stmt.operands[1], isSkipped); }))
    return false;
  const auto lanes = llvm::seq(kWarpSize);
  const auto first = llvm::find_if(lanes, [&](unsigned lane) { return threads.in(lane, branch.operands[0])->is(1); });
  if (first == lanes.end()) return false;
  const unsigned leader = *first;
  if (!threads.follows(branch.operands[0], [&](unsigned thread) { return thread % kWarpSize == leader; })) return false;

  const auto offsetIn = [&](unsigned warp, const Stmt &store) {
    return threads.in(warp * kWarpSize + leader, store.operands[0]->operands[0]);
  };
  // Over 4 bytes where the warps' results are structs.
  const auto stepOf = [&](const Stmt &store) {
    return (Polynomial::exact(offsetIn(1, store)) - Polynomial::exact(offsetIn(0, store))).constant().value_or(0);
  };
  const auto fillsRun = [&](const Stmt &store) {
    const std::int64_t step = stepOf(store);
    return step > 0 && step % 4 == 0 && !varies(offsetIn(0, store)) &&
           llvm::all_of(llvm::seq(kMaxWarps), [&](unsigned warp) {
             return Polynomial::exact(offsetIn(warp, store)) ==
                    Polynomial::exact(offsetIn(0, store)) + Polynomial(step * warp);
           });
  };
  if (!llvm::all_of(body, fillsRun)) return false;
  const ExprPtr warps = binary(Op::Div, binary(Op::Add, context_.count, kWarpSize - 1 - leader), kWarpSize);
  const Context outer = context_;
  Block stores = capture([&] {
    for (const Stmt &store : body) {
      const ExprPtr values = tensorOf(store.operands[1]);
      const ExprPtr kept = newTensor(values->type);
      const ExprPtr count = std::exchange(context_.count, warps);
      emitHelper(kHeader, "cu2asc::KeepEvery",
                 {kept, values, constant(Type::I32, kWarpSize), constant(Type::I32, leader)}, false, kDefines);
      emitHelper("cu2asc/shared_lanes.h", "shared.Store<" + memoryTypeName(kept->type) + ">",
                 {offsetIn(0, store), rowsOf({constant(Type::I64, stepOf(store) / 4), nullptr}), kept}, false);
      context_.count = count;
    }
  });
  context_.computed = outer.computed;
  if (leader == 0)
    append(*out_, std::move(stores));
  else
    emit(ir::branch(binary(Op::Ne, warps, 0), std::move(stores)));
  return true;
}

} // namespace cu2asc::vector
