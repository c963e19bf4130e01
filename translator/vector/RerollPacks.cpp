#include "translator/analysis/Loops.h"
#include "translator/analysis/Polynomial.h"
#include "translator/ir/Build.h"
#include "translator/passes/Passes.h"
#include "translator/vector/Aliasing.h"
#include "translator/vector/Lanes.h"
#include "translator/vector/LowerVector.h"
#include "translator/vector/Normalize.h"
#include "translator/vector/Packs.h"

namespace cu2asc::vector {
namespace {

using namespace ir;
using Kind = Stmt::Kind;

constexpr std::size_t kMaxFields = 16;
constexpr std::size_t kMaxNodes = 2000;

bool isColumn(const Expr &node) { return isThreadPosition(node) && node.bits == 0; }

void collectTerms(const ExprPtr &sum, std::vector<ExprPtr> &terms) {
  if (sum->op == Op::Add) {
    for (const ExprPtr &operand : sum->operands) collectTerms(operand, terms);
  } else if (!sum->isConstant() || sum->bits != 0) {
    terms.push_back(sum);
  }
}

/// Floats that travel as an `int4` are accessed as floats.
ExprPtr withoutPuns(const ExprPtr &value) {
  return rewrite(value, [](const ExprPtr &node) {
    const bool isPun = node->op == Op::Bitcast && node->type == Type::F32 && node->operands[0]->op == Op::Load;
    return isPun ? load(node->type, node->operands[0]->operands[0]) : nullptr;
  });
}

/// What one trip of a loop does, in terms of the memory and the variables that it starts from.
struct Trip {
  Block stores;
  llvm::MapVector<const Variable *, std::vector<ExprPtr>> sums;
};

/// Nothing unless the trip loads, then stores, and hands only float sums to the next.
std::optional<Trip> summarize(const Block &body, const VariableCounts &allAssignments) {
  Trip trip;
  Substitution values;
  for (Stmt stmt : body) {
    if ((!stmt.is(Kind::Assign) && !stmt.is(Kind::Store)) || stmt.isVolatile ||
        anyNode(Block{stmt}, [](const Expr &node) { return node.isVolatile; }) ||
        (!trip.stores.empty() && llvm::any_of(stmt.operands, readsMemory)))
      return std::nullopt;
    for (ExprPtr &operand : stmt.operands)
      if (countNodes(operand = withoutPuns(substitute(operand, values))) > kMaxNodes) return std::nullopt;
    ExprPtr &value = stmt.operands.back();
    if (stmt.target) {
      values[stmt.target] = value;
      continue;
    }
    if (value->op == Op::Bitcast && isFloat(value->operands[0]->type)) value = ExprPtr(value->operands[0]);
    trip.stores.push_back(stmt);
  }
  const VariableCounts assignments = countAssignments(body);
  for (const Variable *variable : variablesAssigned(body)) {
    if (assignments.lookup(variable) == allAssignments.lookup(variable)) continue;
    std::vector<ExprPtr> &terms = trip.sums[variable];
    collectTerms(values[variable], terms);
    const auto own = llvm::find_if(terms, [&](const ExprPtr &term) { return term->variable == variable; });
    if (variable->type != Type::F32 || own == terms.end()) return std::nullopt;
    terms.erase(own);
  }
  return trip;
}

class LoopReroller {
public:
  LoopReroller(Specialized &special, const Stmt &loop, const CountedLoop &counted, const Uniformity &uniformity)
      : kernel_(special.kernel), guards_(special.guards), loop_(loop), counted_(counted), uniformity_(uniformity) {}

  /// The statements that take the loop's place; none if it is not a loop over packs.
  Block run() {
    const ExprPtr &test = loop_.operands[0];
    if (test->op != Op::Lt || !isJust(test->operands[0], counted_.counter) || uniformity_.varies(test->operands[1]) ||
        readsMemory(test->operands[1]) || counted_.stepIndex + 1 != loop_.body.size() || !stridesOverBlock() ||
        isReadOutside(kernel_.body, loop_, counted_.counter))
      return {};
    const auto trip = summarize(Block(loop_.body.begin(), loop_.body.end() - 1), countAssignments(kernel_.body));
    if (!trip || (trip->stores.empty() && trip->sums.empty())) return {};
    fields_ = trip->sums.empty() ? fieldsAt(trip->stores[0].operands[0], trip->stores[0].operands[1]->type)
                                 : trip->sums.front().second.size();
    if (fields_ < 2 || fields_ > kMaxFields || !llvm::isPowerOf2_64(fields_) || trip->stores.size() % fields_ != 0)
      return {};
    Block body = bodyFor(*trip);
    if (body.empty()) return {};

    body.push_back(assign(element_, binary(Op::Add, read(element_), convert(Type::I64, threads_))));
    const ExprPtr packs = binary(Op::Div, binary(Op::Add, convert(Type::I64, test->operands[1]), scale_ - 1), scale_);
    const ExprPtr elements = binary(Op::Mul, packs, static_cast<std::int64_t>(fields_));
    Block result{assign(element_, convert(Type::I64, builtin(Builtin::ThreadIdx, 0))),
                 ir::loop(binary(Op::Lt, read(element_), elements), std::move(body))};
    editEachStmt(result, [&](Stmt &stmt) { stmt.place = loop_.place; });
    result[0].comment = loop_.comment;
    if (!equal(threads_, width_)) guards_.push_back(binary(Op::Eq, width_, threads_));
    return result;
  }

  const Variable *element() const { return element_; }

private:
  bool stridesOverBlock() {
    const Substitution values = fixedValues(kernel_.body);
    const ExprPtr thread = builtin(Builtin::ThreadIdx, 0);
    const Polynomial start = Polynomial::ideal(substitute(counted_.start, values));
    const Polynomial step =
        Polynomial::ideal(substitute(counted_.next, values)) - Polynomial::ideal(read(counted_.counter));
    scale_ = start.coefficientOf(thread).constant().value_or(0);
    if (scale_ < 1 || scale_ > std::int64_t{kMaxFields} || start != Polynomial::ideal(thread) * Polynomial(scale_))
      return false;
    if (const auto fixed = step.constant(); fixed > 0 && *fixed % scale_ == 0 && *fixed / scale_ <= kMaxBlockThreads)
      threads_ = constant(Type::U32, *fixed / scale_);
    return step == Polynomial::ideal(threads_) * Polynomial(scale_);
  }

  /// How many elements lie between one thread's access and the next thread's; 0 if that is no constant.
  std::size_t fieldsAt(const ExprPtr &address, Type type) const {
    const ExprPtr bytes = strideOf(address, counted_.counter);
    if (!bytes || !bytes->isConstant() || bytes->integer() < 0 || bytes->integer() * scale_ % sizeOf(type) != 0)
      return 0;
    return bytes->integer() * scale_ / sizeOf(type);
  }

  /// What each of the fields is, for the element in its place. Null unless that is the same for any thread.
  ExprPtr forElement(llvm::ArrayRef<ExprPtr> fields) const {
    if (fields.size() != fields_) return nullptr;
    const ExprPtr general = valueOfField(fields[0], fields[1], 1, field_);
    for (std::size_t number = 1; number < fields_; ++number)
      if (const ExprPtr same = valueOfField(fields[0], fields[number], number, field_); !same || !equal(same, general))
        return nullptr;
    const Substitution first{{counted_.counter, constant(counted_.counter->type, 0)},
                             {field_, constant(field_->type, 0)}};
    const ExprPtr result = replace(general, [&](const ExprPtr &node) -> ExprPtr {
      const ExprPtr address = node->op == Op::Load ? node->operands[0] : nullptr;
      if (!address || !reads(address, field_) || readsMemory(address) || fieldsAt(address, node->type) != fields_)
        return nullptr;
      return load(node->type, offset(substitute(address, first), read(element_), sizeOf(node->type)));
    });
    const auto isOneThreads = [&](const Expr &node) {
      return node.variable == field_ || node.variable == counted_.counter ||
             (node.object && node.object->storage == Storage::Private);
    };
    return uniformity_.varies(result) || anyNode(result, isOneThreads) ? nullptr : result;
  }

  Block bodyFor(const Trip &trip) const {
    Block body, stores;
    for (const auto &[sum, terms] : trip.sums) {
      const ExprPtr term = forElement(terms);
      if (!term || !reads(term, element_)) return {};
      body.push_back(assign(sum, binary(Op::Add, read(sum), term)));
      body.back().marks = llvm::Log2_64(fields_) * kPackSum;
    }
    for (std::size_t start = 0; start < trip.stores.size(); start += fields_) {
      std::vector<ExprPtr> places, values;
      for (const Stmt &stmt : llvm::ArrayRef(trip.stores).slice(start, fields_)) {
        places.push_back(load(stmt.operands[1]->type, stmt.operands[0]));
        values.push_back(stmt.operands[1]);
      }
      const ExprPtr place = forElement(places), value = forElement(values);
      if (!place || !value || !reads(place, element_)) return {};
      body.push_back(assign(kernel_.add(Variable{.name = "result", .type = value->type}), value));
      stores.push_back(store(place->operands[0], read(body.back().target)));
    }
    append(body, std::move(stores));
    return body;
  }

  const Kernel &kernel_;
  std::vector<ExprPtr> &guards_;
  const Stmt &loop_;
  const CountedLoop &counted_;
  const Uniformity &uniformity_;
  const Variable *field_ = kernel_.add(Variable{.name = "field"});
  const Variable *element_ = kernel_.add(Variable{.name = "element", .type = Type::I64, .neverNegative = true});
  const ExprPtr width_ = builtin(Builtin::BlockDim, 0);
  ExprPtr threads_ = width_;
  std::int64_t scale_ = 1; ///< What the counter moves by from one thread to the next.
  std::size_t fields_ = 0;
};

/// Rerolls the loops that all of a block's threads reach together, and notes their new counters.
void rerollIn(Specialized &special, Block &block, const Uniformity &uniformity, VariableSet &elements) {
  for (std::size_t i = 0; i < block.size(); ++i) {
    if (!block[i].is(Kind::If) && !block[i].is(Kind::While)) continue;
    if (!uniformity.varies(block[i].operands[0])) {
      rerollIn(special, block[i].body, uniformity, elements);
      rerollIn(special, block[i].otherwise, uniformity, elements);
    } else if (const auto counted = findCountedLoop(block, i)) {
      LoopReroller reroller(special, block[i], *counted, uniformity);
      const Block rerolled = reroller.run();
      if (rerolled.empty()) continue;
      elements.insert(reroller.element());
      block.insert(block.erase(block.begin() + static_cast<std::ptrdiff_t>(i++)), rerolled.begin(), rerolled.end());
    }
  }
}

/// A thread no longer loads a whole pack before it stores any of it, so each element must meet no other.
bool guardElements(Specialized &special, const VariableSet &elements) {
  Kernel exposed = special.kernel;
  exposeLoads(exposed);
  const Aliasing aliasing(exposed);
  const Substitution values = fixedValues(exposed.body);
  replace(exposed.body, [&](const ExprPtr &node) { return values.lookup(node->variable); });
  return !anyStmt(exposed.body, [&](const Stmt &loop) {
    if (!loop.is(Kind::While) || !elements.contains(loop.body.back().target)) return false;
    std::vector<Access> accesses = aliasing.accessesIn(loop.body);
    std::erase_if(accesses, [](const Access &access) { return !access.writes && rootOf(access.address)->object; });
    for (const Access &store : accesses)
      for (const Access &other : accesses)
        if (store.writes && (!store.root || (other.root == store.root &&
                                             (other.type != store.type || aliasing.distance(store, other) != 0))))
          return true;
    special.guards.push_back(testOfApartness(exposed, accesses, {}, true));
    return !special.guards.back();
  });
}

/// Whether it cannot matter which thread handles an element: all run in lock-step, or nothing else touches it.
bool mayMoveElements(const Kernel &kernel, StmtTest isRerolled) {
  if (cooperates(kernel))
    return anyStmt(kernel.body, [](const Stmt &stmt) { return stmt.is(Effect::Barrier) && stmt.operands.empty(); });
  const Block *block = &kernel.body;
  while (!block->empty() && llvm::count_if(*block, hasSideEffects) == 1 && hasSideEffects(block->back())) {
    if (isRerolled(block->back())) return true;
    if (!block->back().is(Kind::If) || !block->back().otherwise.empty()) return false;
    block = &block->back().body;
  }
  return false;
}

} // namespace

unsigned packSumFields(const Stmt &stmt) { return stmt.marks < kPackSum ? 0 : 1U << stmt.marks / kPackSum; }

std::optional<Specialized> rerollPacks(const Kernel &kernel) {
  if (!anyStmt(kernel.body, [](const Stmt &stmt) { return stmt.isLoop(); })) return std::nullopt;
  Specialized special{kernel};
  assumeAligned(special);
  unpackWords(special.kernel);
  VariableSet elements;
  rerollIn(special, special.kernel.body, Uniformity(special.kernel.body, isColumn), elements);
  if (elements.empty()) return std::nullopt;
  const auto isRerolled = [&](const Stmt &stmt) {
    return stmt.isLoop() && !stmt.body.empty() && elements.contains(stmt.body.back().target);
  };
  assumeWholePacks(special, isRerolled);
  removeDeadCode(special.kernel.body);
  if (!mayMoveElements(special.kernel, isRerolled) || !guardElements(special, elements)) return std::nullopt;
  cleanUp(special.kernel);
  return special;
}

} // namespace cu2asc::vector
