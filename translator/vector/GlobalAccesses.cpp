// Global memory: through a queue where one was planned, else by DMA in program order, else one lane at a time.
#include "translator/analysis/Loops.h"
#include "translator/analysis/Polynomial.h"
#include "translator/ir/Build.h"
#include "translator/scalar/Steps.h"
#include "translator/vector/Normalize.h"
#include "translator/vector/Vectorizer.h"

namespace cu2asc::vector {
namespace {

using namespace ir;

constexpr std::size_t kMaxPanels = 2;
constexpr const char *kRowQueuesHeader = "cu2asc/row_queues.h";

ExprPtr typedPointer(const ExprPtr &address, Type type) {
  const ExprPtr pointer = pointerTo(type == Type::U32 ? Type::I32 : type, address);
  return type == Type::BF16 ? targetValue(Type::Pointer, "reinterpret_cast<__gm__ bfloat16_t *>($0)", {pointer})
                            : pointer;
}

bool isKeptAsItIs(Type type) { return sizeOf(type) == sizeOf(*laneType(type)); }

/// Whether an unsigned index is sure to be the same as a signed one.
bool fitsSigned(const ExprPtr &index) {
  if (index->type != Type::U32) return true;
  if (index->isConstant()) return index->bits <= INT32_MAX;
  if (index->op == Op::And || index->op == Op::Min) return llvm::any_of(index->operands, fitsSigned);
  if (index->op == Op::Rem) return fitsSigned(index->operands[1]);
  return index->op == Op::Convert && sizeOf(index->operands[0]->type) < 4 && !isSigned(index->operands[0]->type);
}

} // namespace

std::pair<const Transfer *, std::size_t> Vectorizer::transferOf(const Stmt &stmt) const {
  for (const Transfer &transfer : transfers_)
    for (std::size_t i = 0; i < transfer.accesses.size(); ++i)
      if (transfer.accesses[i].stmt == &stmt) return {&transfer, i};
  return {nullptr, 0};
}

ExprPtr Vectorizer::firstAddress(const ExprPtr &address, Type type) {
  // An inactive first lane may have an unsigned index that has wrapped round, such as `i - 1`. So may `i + shift`,
  // where an unsigned `shift` stands for a negative number.
  const auto mayStandForNegative = [](const Expr &node) {
    return node.variable && node.type == Type::U32 && !node.variable->neverNegative;
  };
  const auto unwrapped = [&](const ExprPtr &index) {
    if (index->type != Type::U32 || !context_.lanes.affects(index) ||
        !(mayWrapBelowZero(index) || anyNode(index, mayStandForNegative)))
      return index;
    resources_.headers.insert("cu2asc/lane_rows.h");
    return targetValue(Type::I64, "cu2asc::SignedIndex($0)", {index});
  };
  const ExprPtr safe = !context_.mask ? address : rewrite(address, [&](const ExprPtr &node) -> ExprPtr {
    if (node->op == Op::Offset) return offset(node->operands[0], unwrapped(node->operands[1]), node->bits);
    return node->op == Op::Convert && sizeOf(node->type) == 8 ? convert(node->type, unwrapped(node->operands[0]))
                                                              : nullptr;
  });
  return typedPointer(context_.lanes.atFirstLane(safe), type);
}

bool Vectorizer::takesRowQueues(const Strides &strides, Type type) {
  const bool fits = hasRows_ && !context_.mask && strides.column->is(1) && isKeptAsItIs(type);
  resources_.usesRowQueues |= fits;
  return fits;
}

void Vectorizer::emitTransfer(const Transfer &transfer, std::size_t index) {
  const Access &access = transfer.accesses[index];
  const std::int64_t group = std::abs(transfer.stride);
  // The group's addresses differ by constants, so the lowest is as good here as where it stands.
  const ExprPtr &lowest = transfer.accesses[llvm::find(transfer.fields, 0) - transfer.fields.begin()].address;
  const ExprPtr lastLane = binary(Op::Sub, convert(Type::I32, context_.count), 1);
  const Variable *first =
      kernel_.add(Variable{.name = transfer.window.stem + "Start", .type = Type::Pointer, .pointee = access.type});
  ExprPtr start =
      substitute(lowest, {{context_.lanes.column, transfer.stride < 0 ? lastLane : constant(Type::I32, 0)}});
  constexpr std::size_t kLongestInline = 8;
  if (countNodes(start) > kLongestInline) emit(ir::assign(first, std::exchange(start, read(first))));

  const ExprPtr elements =
      binary(Op::Sub, binary(Op::Mul, context_.count, group), group - 1 - std::ranges::max(transfer.fields));
  const std::vector<ExprPtr> operands{read(transfer.window.tensor), typedPointer(start, access.type), elements};
  const std::string burst = "cu2asc::Burst<" + memoryTypeName(access.type) + ">($2)";
  if (!access.writes) {
    const std::string source = transfer.isReadOnce ? "tile.ReadOnce($1)" : "cu2asc::Global($1)";
    return emit(targetStatement("AscendC::DataCopyPad($0, " + source + ", " + burst + ", {});", operands), kCopyIn);
  }
  const std::vector<Access> all = aliasing_.accessesIn(kernel_.body);
  const auto position = llvm::find_if(all, [&](const Access &other) { return other.stmt == access.stmt; });
  const auto mayBeOverwritten = [&](const Access &earlier) {
    return earlier.writes && transferOf(*earlier.stmt).first != &transfer &&
           llvm::any_of(transfer.accesses, [&](const Access &own) { return aliasing_.mayOverlap(earlier, own); });
  };
  if (std::any_of(all.begin(), position, mayBeOverwritten))
    emit(targetStatement("AscendC::PipeBarrier<PIPE_MTE3>();"), kCopyOut);
  emit(targetStatement("AscendC::DataCopyPad(cu2asc::Global($1), $0, " + burst + ");", operands), kCopyOut);
}

ExprPtr Vectorizer::loadQueued(const Stmt &stmt, const Transfer &transfer, std::size_t index) {
  if (index == 0) emitTransfer(transfer, index);
  const ExprPtr window = read(transfer.window.tensor);
  const Type type = accessedType(stmt);
  if (transfer.stride == 1 && isKeptAsItIs(type)) return window;
  const ExprPtr lanes = newTensor(type);
  emitRule(*rules_.find("unpack", type, type, "bc"), lanes,
           {window, constant(Type::I32, transfer.fields[index]), constant(Type::I32, transfer.stride)}, kDefines);
  return lanes;
}

void Vectorizer::storeQueued(const Stmt &stmt, const Transfer &transfer, std::size_t index) {
  const ExprPtr window = read(transfer.window.tensor);
  const ExprPtr &value = stmt.operands[1];
  const bool isDirect = transfer.stride == 1 && isKeptAsItIs(value->type);
  ExprPtr fields = transfer.gathered ? read(transfer.gathered) : tensorOf(value, isDirect ? window : nullptr);
  if (transfer.gathered) {
    const ExprPtr start = binary(Op::Mul, targetValue(Type::U32, "kTileLanes"), transfer.fields[index]);
    tensorOf(value, start->is(0) ? fields : targetValue(fields->type, "$0[$1]", {fields, start}));
  }
  if (index + 1 != transfer.accesses.size()) return;
  if (!isDirect)
    emitRule(*rules_.find("pack", value->type, value->type, "b"), window,
             {fields, constant(Type::I32, transfer.stride)}, 0);
  emitTransfer(transfer, index);
}

void Vectorizer::startPanels(const Block &block, std::size_t loopIndex) {
  const Stmt &loop = block[loopIndex];
  const ExprPtr &test = loop.operands[0];
  const auto counted = findCountedLoop(block, loopIndex);
  if (!counted || context_.mask || context_.lanes.width || (test->op != Op::Lt && test->op != Op::Le)) return;
  const Variable *counter = counted->counter;
  const VariableSet changing = variablesAssigned(loop.body);
  const auto readsOthers = [&](const ExprPtr &expr) {
    return anyNode(expr,
                   [&](const Expr &node) { return node.variable != counter && changing.contains(node.variable); });
  };
  const ExprPtr pace = strideOf(test->operands[0], counter);
  if (!pace || !pace->is(1) || reads(test->operands[1], counter) || counted->next->op != Op::Add ||
      counted->next->operands[0]->variable != counter)
    return;
  const ExprPtr step =
      convert(Type::I64, convert(integerType(sizeOf(counter->type), true), counted->next->operands[1]));
  if (readsOthers(step) || reads(step, counter) || mayFault(step)) return;
  const ExprPtr distance = binary(Op::Add, convert(Type::I64, binary(Op::Sub, test->operands[1], test->operands[0])),
                                  test->op == Op::Le ? 1 : 0);
  const ExprPtr tripsLeft = targetValue(Type::U64, "cu2asc::TripsLeft($0, $1)", {distance, brief(step)});
  const std::vector<Access> accesses = aliasing_.accessesIn(loop.body);
  std::size_t used = 0;
  for (const Stmt &stmt : llvm::ArrayRef(loop.body).take_front(counted->stepIndex)) {
    const auto load = isLoad(stmt) ? aliasing_.accessIn(stmt) : std::nullopt;
    if (!load || load->isShared() || !varies(load->address) || readsOthers(load->address) || used == kMaxPanels)
      continue;
    const auto strides = elementStrides(load->address, load->type);
    const ExprPtr bytes = strideOf(load->address, counter);
    const ExprPtr elements = bytes && !varies(bytes) ? inElements(bytes, load->type) : nullptr;
    if (!strides || !elements || reads(strides->column, counter) || llvm::any_of(accesses, [&](const Access &other) {
          return other.writes && (other.root == load->root || aliasing_.mayOverlap(other, *load));
        }))
      continue;
    // Loops that follow each other share their panels.
    if (used == resources_.panels.size())
      resources_.panels.push_back(kernel_.add(Variable{.name = "panel", .type = load->type}));
    const Variable *panel = resources_.panels[used];
    if (memoryTypeName(panel->type) != memoryTypeName(load->type) ||
        anyStmt(loop.body, [](const Stmt &inner) { return inner.isLoop(); }))
      continue;
    ++used;
    panels_[&stmt] = {panel, binary(Op::Mul, elements, step), tripsLeft};
    emit(targetStatement("$0.Reset();", {read(panel)}), kCompute);
  }
}

ExprPtr Vectorizer::gatherGlobal(const ExprPtr &address, Type type) {
  ExprPtr index;
  const std::function<ExprPtr(const ExprPtr &)> uniformPart = [&](const ExprPtr &pointer) -> ExprPtr {
    if (!varies(pointer)) return pointer;
    const ExprPtr base = pointer->op == Op::Offset ? uniformPart(pointer->operands[0]) : nullptr;
    if (!base) return nullptr;
    if (!varies(pointer->operands[1])) return offset(base, pointer->operands[1], pointer->bits);
    const ExprPtr &more = pointer->operands[1];
    // A thread may first find its own row or plane, and then index that.
    if (pointer->bits != sizeOf(type) || (index && (index->type != Type::I32 || more->type != Type::I32)))
      return nullptr;
    index = index ? binary(Op::Add, index, more) : more;
    return base;
  };
  ExprPtr base = uniformPart(address);
  if (base && isIndexConversion(*index) && sizeOf(index->type) == 8) index = index->operands[0];
  if (!base || !isInteger(index->type) || sizeOf(index->type) == 8) return nullptr;
  if (!fitsSigned(index)) {
    base = offset(base, std::int64_t{sizeOf(type)} << 31);
    index = binary(Op::Add, index, INT32_MIN);
  }
  const ExprPtr lanes = newTensor(type);
  emitHelper("cu2asc/lane_memory.h", "cu2asc::GatherLanes", {lanes, typedPointer(base, type), tensorOf(index)}, true,
             kDefines);
  return lanes;
}

/// A gather reads between its lanes too, where other cores would be writing if the kernel permuted a buffer in place.
void Vectorizer::requireOutOfPlace(const Access &load) {
  for (const Access &other : aliasing_.accessesIn(kernel_.body)) {
    if (other.writes && other.type == load.type && other.root && load.root && other.root != load.root &&
        !shapes_.stridesOf(other.address))
      guards_.push_back(targetValue(Type::Bool, "cu2asc::differ($0, $1)", {read(load.root), read(other.root)}));
  }
}

ExprPtr Vectorizer::loadGlobal(const Stmt &stmt) {
  const ExprPtr address = addressIn(stmt);
  const Type type = accessedType(stmt);
  const bool isLate = (stmt.marks & kLate) != 0;
  if (stmt.operands[0]->isVolatile) throw Unsupported{place_, "it watches memory that other threads write"};
  if (const auto [transfer, index] = transferOf(stmt); transfer) return loadQueued(stmt, *transfer, index);
  if (!varies(address)) {
    if (!isLate && !shapes_.varies(stmt.target)) return stmt.operands[0];
    if (!isLate) { // An instruction takes its scalar by reference, which cannot be to global memory.
      const Variable *loaded = kernel_.temporary(stmt.target->name + "First", type);
      emit(ir::assign(loaded, stmt.operands[0]));
      return read(loaded);
    }
    // The scalar unit's cache does not see what DMA has written.
    const ExprPtr call = helperCall("cu2asc/lane_rows.h", storedType(type), "", {}, false);
    return bitcast(type, targetValue(call->type, "cu2asc::LoadUniform($0, " + useScratch(1, false) + ")",
                                     {pointerTo(type, address)}));
  }
  if (!laneType(type)) throw Unsupported{place_, "each thread loads a 64-bit value of its own"};
  if (const ExprPtr lanes = loadFromInbox(stmt)) return lanes;
  // A DMA reads what lies between the lanes too, which must not race with another core's writes.
  const auto strides = elementStrides(address, type);
  const std::int64_t step = strides && strides->column->isConstant() ? strides->column->integer() : 0;
  const bool readsGaps = !strides || context_.mask || (std::abs(step) > 1 && std::abs(step) * sizeOf(type) <= 32);
  const bool mayRace =
      readsGaps &&
      !anyNode(kernel_.body,
               [](const Expr &node) { return node.op == Op::Builtin && node.builtin == Builtin::BlockIdx; }) &&
      hasWritersBetween(aliasing_, aliasing_.accessesIn(kernel_.body), *aliasing_.accessIn(stmt), step * sizeOf(type));
  if (strides && !mayRace) {
    const ExprPtr lanes = newTensor(type);
    const ExprPtr first = firstAddress(address, type);
    if (const auto use = panels_.find(&stmt); use != panels_.end()) {
      const auto &[panel, step, tripsLeft] = use->second;
      const ExprPtr call = helperCall("cu2asc/lane_rows.h", type, "Load",
                                      {lanes, first, brief(strides->column), brief(step), tripsLeft}, false);
      std::vector<ExprPtr> operands = call->operands;
      operands.push_back(read(panel));
      emit(targetStatement("$" + std::to_string(operands.size() - 1) + "." + call->text + ";", operands), kCompute);
    } else if (!isLate && takesRowQueues(*strides, type)) {
      emitHelper(kRowQueuesHeader, "rowQueues.Load", {lanes, first, rowsOf(*strides)}, false, kDefines);
    } else {
      emitHelper("cu2asc/lane_rows.h", "cu2asc::LoadRows", {lanes, first, rowsOf(*strides)}, true, kDefines);
    }
    return lanes;
  }
  if (const ExprPtr lanes = mayRace ? nullptr : gatherGlobal(address, type)) {
    requireOutOfPlace(*aliasing_.accessIn(stmt));
    return lanes;
  }
  if (isLate) throw Unsupported{place_, "it reads scattered memory that it may have written"};
  return computeByLanes(load(type, inOneLane(address)), "this scattered load");
}

void Vectorizer::throughGlobalMemory(const Stmt &stmt, llvm::function_ref<void()> work) {
  resources_.usesGlobalMemory = true;
  const Access access = *aliasing_.accessIn(stmt);
  const bool meetsOthers = llvm::any_of(aliasing_.accessesIn(kernel_.body), [&](const Access &other) {
    const bool commutes = stmt.is(Effect::Atomic) && other.stmt->is(Effect::Atomic) && other.stmt->op == stmt.op;
    return other.stmt != &stmt && !commutes && (other.root == access.root || aliasing_.mayOverlap(other, access));
  });
  if (meetsOthers || onOneCore_) emit(targetStatement("AscendC::PipeBarrier<PIPE_ALL>();"), kCompute);
  work();
  if (meetsOthers || onOneCore_) emit(targetStatement("memory.Flush();"), kCompute);
}

/// Whether no other thread can be meant to use the elements that this store's inactive lanes stand for.
bool Vectorizer::isAloneOnItsRoot(const Stmt &store) const {
  const Access own = *aliasing_.accessIn(store);
  const VariableSet changing = variablesAssigned(kernel_.body);
  return own.root && tellsThreadsApart(kernel_, own.address) &&
         !anyNode(own.address, [&](const Expr &node) { return changing.contains(node.variable); }) &&
         llvm::all_of(aliasing_.accessesIn(kernel_.body), [&](const Access &other) {
           if (other.root == own.root) return aliasing_.distance(own, other) == 0;
           return !other.writes || other.type != own.type || !aliasing_.mayOverlap(own, other);
         });
}

void Vectorizer::storeGlobal(const Stmt &stmt) {
  const ExprPtr &address = stmt.operands[0];
  const ExprPtr &value = stmt.operands[1];
  if (const auto [transfer, index] = transferOf(stmt); transfer) return storeQueued(stmt, *transfer, index);
  if (storeToOutbox(stmt)) return;
  const auto strides = elementStrides(address, value->type);
  if (strides && strides->column->is(1) && context_.mask && !context_.lanes.width && isKeptAsItIs(value->type) &&
      isAloneOnItsRoot(stmt))
    return emitHelper("cu2asc/lane_sparse.h", "cu2asc::StoreSparse",
                      {firstAddress(address, value->type), tensorOf(value)}, true);
  if (strides && takesRowQueues(*strides, value->type))
    return emitHelper(kRowQueuesHeader, "rowQueues.Store",
                      {firstAddress(address, value->type), rowsOf(*strides), tensorOf(value)}, false);
  if (strides)
    return emitHelper("cu2asc/lane_rows.h", "cu2asc::StoreRows",
                      {firstAddress(address, value->type), rowsOf(*strides), tensorOf(value)}, true);
  const Stmt inLane = store(inOneLane(address), inOneLane(value));
  throughGlobalMemory(
      stmt, [&] { emitLaneLoop({inLane}, laneType(value->type) ? "this scattered store" : "this 64-bit store"); });
}

/// What all lanes together add to one address; null if they cannot be combined first.
ExprPtr Vectorizer::foldedOperand(const Stmt &atomic) {
  static const std::map<Op, std::string> kFolds = {{Op::Add, "Add"}, {Op::Min, "Min"}, {Op::Max, "Max"}};
  const Type type = atomic.operands[1]->type;
  const bool hasFold = atomic.op == Op::Add ? type == Type::I32 || type == Type::U32 || type == Type::F32
                                            : kFolds.contains(atomic.op) && type == Type::I32;
  if (atomic.target || atomic.atomic != Atomic::Combine || !hasFold || varies(atomic.operands[0])) return nullptr;
  const ExprPtr total =
      helperCall("cu2asc/lane_loop.h", *laneType(type), "cu2asc::Fold<cu2asc::Combine::" + kFolds.at(atomic.op) + ">",
                 {tensorOf(atomic.operands[1])}, true);
  const Variable *folded = kernel_.temporary("total", type);
  emit(ir::assign(folded, convert(type, total)));
  return read(folded);
}

/// Each update waits for memory twice, which only pays where one thread acts for its block.
void Vectorizer::updateInPlace(const Stmt &atomic) {
  const Type type = atomic.operands[1]->type;
  Stmt inLane = atomic;
  for (ExprPtr &operand : inLane.operands) operand = inOneLane(operand);
  const ExprPtr where = pointerTo(type, inLane.operands[0]);
  const Variable *old = kernel_.temporary("old", type);
  const std::string scratch = useScratch(1, false);
  resources_.headers.insert("cu2asc/lane_rows.h");
  Block body{ir::assign(old, targetValue(type, "cu2asc::LoadUniform($0, " + scratch + ")", {where})),
             targetStatement("cu2asc::StoreUniform($0, $1, " + scratch + ");",
                             {where, scalar::updatedValue(inLane, read(old))})};
  const ExprPtr results = atomic.target ? newTensor(type) : nullptr;
  if (results) body.push_back(setLane(results, read(old)));
  throughGlobalMemory(atomic, [&] { emitLaneLoop(std::move(body), "this atomic"); });
  if (results) assign(atomic.target, results);
}

void Vectorizer::updateGlobal(const Stmt &atomic) {
  const char *form = scalar::dmaFormOf(atomic);
  if (!form && onOneCore_ && context_.isOneLane && sizeOf(atomic.operands[1]->type) == 4) return updateInPlace(atomic);
  if (!form) throw Unsupported{place_, "this atomic needs the whole grid on one core"};
  const ExprPtr &address = atomic.operands[0];
  const ExprPtr &value = atomic.operands[1];
  if (const ExprPtr total = foldedOperand(atomic))
    return throughGlobalMemory(
        atomic, [&] { emit(targetStatement(form, {pointerTo(value->type, address), total}), kCompute); });
  const auto strides = elementStrides(address, value->type);
  if (strides && atomic.op == Op::Add && strides->column->isConstant() && !strides->column->is(0))
    return emitHelper("cu2asc/lane_rows.h", "cu2asc::AddRows",
                      {firstAddress(address, value->type), rowsOf(*strides), tensorOf(value)}, true);
  const Stmt inLane = targetStatement(form, {pointerTo(value->type, inOneLane(address)), inOneLane(value)});
  throughGlobalMemory(atomic, [&] { emitLaneLoop({inLane}, "this scattered atomic"); });
}

} // namespace cu2asc::vector
