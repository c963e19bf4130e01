// Statements: a varying branch becomes a shorter count where it picks the first lanes, and else a mask.
#include "translator/analysis/Polynomial.h"
#include "translator/ir/Build.h"
#include "translator/vector/Normalize.h"
#include "translator/vector/Packs.h"
#include "translator/vector/Vectorizer.h"

namespace cu2asc::vector {
namespace {

using namespace ir;
using Kind = Stmt::Kind;

/// Threads make different numbers of trips, so even a plain count of them varies.
VariableSet setInSlices(const Block &body) {
  VariableSet variables;
  forEachStmt(body, [&](const Stmt &stmt) {
    if ((stmt.marks & kSlices) != 0) variables.set_union(variablesAssigned(stmt));
  });
  return variables;
}

/// Whether running it for no lane at all is harmless, and about as quick as finding that out.
bool isPlainArithmetic(const Block &block, const Shapes &shapes) {
  constexpr std::size_t kFewStatements = 8;
  const bool isShort = countStmts(block) <= kFewStatements;
  return !anyStmt(block, [&](const Stmt &stmt) {
    const ExprPtr address = stmt.is(Effect::Atomic) ? nullptr : addressIn(stmt);
    if (!address) return (!stmt.is(Kind::Assign) && !stmt.is(Kind::If)) || mayFault(stmt.operands[0]);
    const auto strides = address->type == Type::LocalPointer ? shapes.stridesOf(address->operands[0]) : std::nullopt;
    return !isShort || !strides || !strides->column->is(4) || sizeOf(accessedType(stmt)) != 4 || mayFault(address) ||
           (stmt.is(Kind::Store) && mayFault(stmt.operands[1]));
  });
}

} // namespace

Vectorizer::Vectorizer(Input input, Resources &resources, Diagnostics &diagnostics)
    : kernel_(input.kernel), rules_(input.rules), transfers_(std::move(input.transfers)),
      aliasing_(kernel_, input.rootsAreApart), shapes_(kernel_.body, input.lanes, setInSlices(kernel_.body)),
      assignments_(countAssignments(kernel_.body)), resources_(resources), diagnostics_(diagnostics),
      inLockStep_(input.inLockStep), onOneCore_(input.onOneCore), hasRows_(input.lanes.width != nullptr),
      context_{input.lanes, input.count} {
  for (const Transfer &transfer : transfers_) {
    resources_.windows.push_back(transfer.window);
    if (transfer.gathered)
      resources_.tensors.push_back({.tensor = transfer.gathered, .slots = transfer.window.elementsPerLane});
  }
}

Block Vectorizer::capture(llvm::function_ref<void()> work) {
  Block block;
  Block *outer = std::exchange(out_, &block);
  work();
  out_ = outer;
  return block;
}

Block Vectorizer::lower(const Block &block) {
  Block result;
  const SourcePlace outerPlace = place_;
  for (std::size_t i = 0; i < block.size(); ++i) {
    if (block[i].place.line != 0) place_ = block[i].place;
    Block lowered = capture([&] { lowerStatement(block, i); });
    const auto shown =
        llvm::find_if(lowered, [](const Stmt &stmt) { return (stmt.marks & (kPhases & ~kCompute)) == 0; });
    if (shown != lowered.end()) shown->comment = block[i].comment;
    append(result, std::move(lowered));
    forget(variablesAssigned(block[i]));
  }
  place_ = outerPlace;
  return result;
}

Block Vectorizer::lowerIn(Context context, const Block &block) {
  std::swap(context, context_);
  Block result = lower(block);
  context_ = std::move(context);
  return result;
}

void Vectorizer::forget(const VariableSet &changed) {
  std::erase_if(context_.computed, [&](const auto &entry) {
    return anyNode(entry.first, [&](const Expr &node) { return changed.contains(node.variable); });
  });
}

void Vectorizer::lowerStatement(const Block &block, std::size_t index) {
  const Stmt &stmt = block[index];
  const bool isShared = addressIn(stmt) && addressIn(stmt)->type == Type::LocalPointer;
  if (packSumFields(stmt) != 0) throw Unsupported{place_, "a sum over packs is outside a wide loop"};
  if (stmt.isLoop()) forget(variablesAssigned(stmt));
  if (isLoad(stmt)) return assign(stmt.target, isShared ? loadShared(stmt) : loadGlobal(stmt));
  if (stmt.is(Kind::Assign)) return assign(stmt.target, stmt.operands[0]);
  if (stmt.is(Kind::Store) && isShared && (mergeShared(block, index) || addToShared(block, index))) return;
  if (stmt.is(Kind::Store)) return isShared ? storeShared(stmt) : storeGlobal(stmt);
  if (stmt.is(Effect::Atomic)) return isShared ? updateShared(stmt) : updateGlobal(stmt);
  if (stmt.is(Effect::Shuffle)) return assign(stmt.target, shuffle(stmt));
  if (stmt.is(Effect::WarpReduce)) return assign(stmt.target, foldWarps(stmt));
  if (stmt.is(Effect::Ballot)) return assign(stmt.target, ballot(stmt));
  if (stmt.is(Effect::Barrier)) return; // Lanes are always in step.
  if (stmt.is(Effect::Fence)) return;   // So are the blocks of one core.
  if (stmt.is(Kind::Target)) return emit(stmt);
  if (stmt.is(Effect::Fail)) {
    resources_.asserts = true;
    return emit(targetStatement("printer.Fail($0);", stmt.operands), kCompute);
  }
  if (stmt.is(Kind::If)) return lowerBranch(stmt);
  if ((stmt.marks & kWide) != 0) return lowerWideLoop(stmt);
  if ((stmt.marks & kSlices) != 0) return lowerSlices(stmt);
  if ((stmt.marks & kTall) != 0) return lowerTallLoop(stmt);
  if (varies(stmt.operands[0])) return lowerDivergentLoop(stmt);
  startPanels(block, index);
  emit(loop(stmt.operands[0], lowerIn(context_, stmt.body)));
}

void Vectorizer::assign(const Variable *variable, const ExprPtr &value) {
  if (!shapes_.varies(variable)) return emit(ir::assign(variable, value));
  const auto type = laneType(variable->type);
  if (!type) throw Unsupported{place_, "each thread keeps a 64-bit value of its own in '" + variable->name + "'"};
  const auto ownTensor = [&] {
    return read(
        kernel_.add(Variable{.name = variable->name, .type = *type, .temporary = variable->temporary, .lanes = true}));
  };
  if (assignments_.lookup(variable) == 1) {
    ExprPtr tensor = tensorOf(value);
    const auto mayChange = [&](const auto &entry) {
      return assignments_.lookup(entry.first) > 1 && variablesRead(tensor)[0] == variablesRead(entry.second)[0];
    };
    if (llvm::any_of(tensors_, mayChange)) {
      tensor = tensorOf(tensor, ownTensor());
    } else if (tensor->variable && tensor->variable->temporary && !variable->temporary) {
      // The tensor was made for this value, so it may take the user's name.
      *const_cast<Variable *>(tensor->variable) = *ownTensor()->variable;
    }
    tensors_[variable] = tensor;
    return;
  }
  if (homes_.try_emplace(variable, context_.id).second) tensors_[variable] = ownTensor();
  const ExprPtr tensor = tensors_[variable];
  const bool isHome = homes_[variable] == context_.id;
  if (context_.mask && !isHome) {
    instruction("select", variable->type, variable->type, {context_.mask, operandOf(value), tensor}, tensor);
    return;
  }
  // A helper may spoil the lanes past the count.
  const bool isOneInstruction =
      !varies(value) || (value->op >= Op::Add && value->op <= Op::Mul && value->type != Type::BF16);
  tensorOf(context_.isNarrowed && !isHome && !isOneInstruction ? tensorOf(value) : value, tensor);
}

/// How many of the first `count` lanes pass, if those come first; otherwise null.
ExprPtr Vectorizer::prefixLength(ExprPtr condition, const ExprPtr &count) const {
  if (!varies(condition)) return select(condition, count, constant(Type::U32, 0));
  if (condition->op == Op::Gt || condition->op == Op::Ge) condition = mirrored(condition);
  if (context_.lanes.width || (condition->op != Op::Lt && condition->op != Op::Le) || varies(condition->operands[1]))
    return nullptr;
  const ExprPtr &moving = condition->operands[0];
  const auto strides = shapes_.stridesOf(moving);
  if (!strides || !strides->column->is(1) || !isInteger(moving->type) || mayWrapBelowZero(moving)) return nullptr;
  // An unsigned argument or loaded value that is added may stand for a negative number.
  const Polynomial sum = Polynomial::ideal(moving);
  const auto isOffset = [&](const ExprPtr &atom) {
    const auto loadsIt = [&](const Stmt &stmt) { return stmt.target == atom->variable && isLoad(stmt); };
    return atom->variable && (kernel_.findParameter(atom->variable) || anyStmt(kernel_.body, loadsIt)) &&
           sum.coefficientOf(atom).constant();
  };
  if (!isSigned(moving->type) && llvm::any_of(sum.atoms(), isOffset)) return nullptr;
  return targetValue(Type::U32,
                     condition->op == Op::Lt ? "cu2asc::LanesBelow($0, $1, $2)" : "cu2asc::LanesUpTo($0, $1, $2)",
                     {context_.lanes.atFirstLane(moving), condition->operands[1], count});
}

Vectorizer::Context Vectorizer::narrowedTo(const ExprPtr &count) {
  Context context = context_;
  context.count = count;
  context.isNarrowed = true;
  context.id = ++contexts_;
  return context;
}

ExprPtr Vectorizer::within(const ExprPtr &mask) {
  return context_.mask ? instruction("and", Type::Bool, Type::Bool, {context_.mask, mask}, nullptr) : mask;
}

ExprPtr Vectorizer::anyLane(const ExprPtr &mask) {
  resources_.headers.insert("cu2asc/lanes.h");
  return targetValue(Type::Bool, "cu2asc::AnyLane($0, $1)", {mask, context_.count});
}

void Vectorizer::lowerMasked(const ExprPtr &mask, const Block &arm) {
  Context context = context_;
  context.mask = mask;
  context.id = ++contexts_;
  Block lowered = lowerIn(std::move(context), arm);
  if (isPlainArithmetic(arm, shapes_)) return append(*out_, std::move(lowered));
  emit(branch(anyLane(mask), std::move(lowered)));
}

void Vectorizer::lowerBranch(const Stmt &stmt) {
  const ExprPtr &condition = stmt.operands[0];
  if (!varies(condition)) {
    Block body = lowerIn(context_, stmt.body);
    return emit(branch(condition, std::move(body), lowerIn(context_, stmt.otherwise)));
  }
  if (storeFromLeaders(stmt)) return;
  if (const ExprPtr allPass = testOfCorners(stmt)) {
    Block atEdge = capture([&] {
      const Context outer = context_;
      lowerMasked(tensorOf(condition), stmt.body);
      context_ = outer;
    });
    return emit(branch(allPass, lowerIn(context_, stmt.body), std::move(atEdge)));
  }
  if (!stmt.otherwise.empty()) {
    const ExprPtr taken = tensorOf(condition);
    lowerMasked(within(taken), stmt.body);
    forget(variablesAssigned(stmt.body));
    return lowerMasked(within(instruction("not", Type::Bool, Type::Bool, {taken}, nullptr)), stmt.otherwise);
  }
  ExprPtr count = context_.count;
  std::vector<ExprPtr> others = conjunctsOf(condition);
  std::erase_if(others, [&](const ExprPtr &test) {
    const ExprPtr shorter = prefixLength(test, count);
    if (shorter) count = shorter;
    return shorter;
  });
  if (count == context_.count) return lowerMasked(within(tensorOf(condition)), stmt.body);

  const Variable *active = kernel_.temporary("active", Type::U32);
  emit(ir::assign(active, count));
  Context outer = std::exchange(context_, narrowedTo(read(active)));
  const ExprPtr picksFirst = binary(Op::Lt, read(context_.lanes.column), 1);
  context_.isOneLane |=
      llvm::any_of(conjunctsOf(condition), [&](const ExprPtr &test) { return equal(test, picksFirst); });
  Block body = capture([&] {
    if (!others.empty()) return lowerMasked(within(tensorOf(conjunction(others))), stmt.body);
    context_.mask ? lowerMasked(context_.mask, stmt.body) : append(*out_, lower(stmt.body));
  });
  context_ = std::move(outer);
  emit(branch(binary(Op::Ne, read(active), 0), std::move(body)));
}

void Vectorizer::lowerDivergentLoop(const Stmt &stmt) {
  const ExprPtr &condition = stmt.operands[0];
  const auto shortened = [&](ExprPtr count) {
    for (const ExprPtr &test : conjunctsOf(condition)) count = count ? prefixLength(test, count) : nullptr;
    return count;
  };
  if (!context_.mask && shortened(context_.count)) {
    const Variable *active = kernel_.temporary("active", Type::U32);
    emit(ir::assign(active, shortened(context_.count)));
    Block body = lowerIn(narrowedTo(read(active)), stmt.body);
    body.push_back(ir::assign(active, shortened(read(active))));
    return emit(loop(binary(Op::Ne, read(active), 0), std::move(body)));
  }
  const ExprPtr running = read(kernel_.add(Variable{.name = "running", .type = Type::Bool, .lanes = true}));
  const Context outer = context_;
  tensorOf(within(tensorOf(condition)), running);
  forget(variablesAssigned(stmt));
  context_.mask = running;
  context_.id = ++contexts_;
  Block body = capture([&] {
    append(*out_, lower(stmt.body));
    instruction("and", Type::Bool, Type::Bool, {running, tensorOf(condition)}, running);
  });
  context_ = outer;
  emit(loop(anyLane(running), std::move(body)));
}

void Vectorizer::lowerWideLoop(const Stmt &stmt) {
  const ExprPtr width = context_.count;
  const ExprPtr &test = stmt.operands[0];
  const Variable *count = kernel_.temporary("count", Type::U32);
  const ExprPtr remaining = binary(Op::Sub, test->operands[1], test->operands[0]);
  Context wide{{context_.lanes.column, context_.lanes.row, width}, read(count), nullptr, false, ++contexts_};
  wide.isWide = true;
  wideFirst_ = test->operands[0]->variable;
  wideStep_ = stmt.operands[1];
  const VariableSet assigned = variablesAssigned(stmt);
  Block wideStatements = stmt.body;
  std::erase_if(wideStatements, [](const Stmt &inner) { return (inner.marks & kSlices) != 0; });
  setWide_ = variablesAssigned(wideStatements);
  const Context outer = std::exchange(context_, wide);
  context_.count = targetValue(Type::U32, "kTileLanes");
  context_.isWide = false; // Rows of whole blocks are repeated with no scratch.
  for (const Variable *variable : variablesRead(wideStatements)) {
    if (!shapes_.varies(variable) || assigned.contains(variable)) continue;
    const ExprPtr repeated = newTensor(variable->type);
    emitHelper("cu2asc/lane_rows.h", "cu2asc::RepeatRow", {repeated, tensors_[variable], width}, false, kDefines);
    perThread_[variable] = std::exchange(tensors_[variable], repeated);
  }
  context_ = outer;
  const ExprPtr lanes =
      targetValue(Type::U32, "cu2asc::LanesOfTrips($0, $1, $2, kTileLanes)", {remaining, brief(wideStep_), width});
  Block body = only(ir::assign(count, lanes));
  append(body, lowerIn(std::move(wide), stmt.body));
  fetchAhead(test, lanes, body);
  for (const auto &[variable, tensor] : std::exchange(perThread_, Substitution())) tensors_[variable] = tensor;
  emit(loop(test, std::move(body)), kWide);
}

void Vectorizer::lowerSlices(const Stmt &slices) {
  if (foldTrips(slices) || foldToBestTrip(slices)) return;
  const ExprPtr trip = slices.operands[0];
  const ExprPtr width = context_.lanes.width;
  const Variable *start = kernel_.temporary("start", Type::U32);
  const Variable *active = kernel_.temporary("active", Type::U32);
  Substitution wideTensors;
  for (const Variable *variable : variablesRead(slices.body)) {
    const ExprPtr tensor = tensors_.lookup(variable);
    const bool isWide = tensor && setWide_.contains(variable);
    if (!isWide && !perThread_.contains(variable)) continue;
    wideTensors[variable] = std::exchange(
        tensors_[variable], isWide ? targetValue(tensor->type, "$0[$1]", {tensor, read(start)}) : perThread_[variable]);
  }
  Block body{ir::assign(start, binary(Op::Mul, convert(Type::U32, trip), width)),
             ir::assign(active, binary(Op::Min, width, binary(Op::Sub, context_.count, read(start))))};
  append(body,
         lowerIn({{context_.lanes.column, context_.lanes.row}, read(active), nullptr, true, ++contexts_}, slices.body));
  body.push_back(ir::assign(trip->variable, binary(Op::Add, trip, 1)));
  for (const auto &[variable, tensor] : wideTensors) tensors_[variable] = tensor;
  emit(ir::assign(trip->variable, constant(Type::I32, 0)));
  emit(loop(binary(Op::Lt, binary(Op::Mul, convert(Type::U32, trip), width), context_.count), std::move(body)));
}

} // namespace cu2asc::vector
