#include "translator/cube/FindProduct.h"

#include "translator/cube/Trace.h"
#include "translator/ir/Build.h"
#include "translator/ir/Walk.h"

#include <array>

namespace cu2asc::cube {
namespace {

using ir::ExprPtr;
using ir::Op;
using ir::Type;

/// An element of global memory.
struct Access {
  const ir::Variable *pointer = nullptr;
  Type type = Type::F32;
  Polynomial index;
};

struct Factor {
  Access access;
  std::vector<ExprPtr> zeroUnless, unknownUnless;
};

/// A coordinate that some positions spell out, taking each value below `size` once.
struct Axis {
  Polynomial value;
  Polynomial size = 1;
  std::optional<Symbol> unit; ///< The position that moves it by one.

  Polynomial strideIn(const Access &access) const { return unit ? access.index.coefficientOf(*unit) : 0; }
};

bool isMatrixElement(Type type) { return type == Type::F32 || type == Type::F16 || type == Type::BF16; }

class Finder {
public:
  Finder(const ir::Kernel &kernel, IndexSpace &space, Trace trace)
      : kernel_(kernel), space_(space), trace_(std::move(trace)) {}

  Product run() {
    std::vector<ExprPtr> storeGuards;
    const ExprPtr stored = withoutStoreGuards(trace_.after, storeGuards);
    product_.sum = onlySumIn(stored);
    const Sum &sum = trace_.sums.at(product_.sum);
    if (sum.term->op != Op::Mul) throw NotAProduct{"the terms of the sum are not products"};
    a_ = factorOf(sum.term->operands[0]);
    b_ = factorOf(sum.term->operands[1]);
    c_ = accessAt(trace_.address, trace_.before->type);
    if (a_.access.type != b_.access.type) throw NotAProduct{"the factors have different types"};

    findAxes(sum.trips);
    for (const ExprPtr &guard : storeGuards) narrow(guard, {&batch_, &row_, &column_});
    findDepth(sum);
    if (space_.gridSplit()) requireWholeLines(*space_.gridSplit());

    product_.batches = batch_.size;
    product_.rows = row_.size;
    product_.columns = column_.size;
    product_.depth = depth_.size;
    product_.a = matrixOf(a_.access, row_, depth_);
    product_.b = matrixOf(b_.access, depth_, column_);
    product_.c = matrixOf(c_, row_, column_);
    product_.result = withInputs(stored, true);
    product_.inputsMayBeResult = !trace_.loadsAfterStoring;
    return std::move(product_);
  }

private:
  ExprPtr withoutStoreGuards(ExprPtr value, std::vector<ExprPtr> &guards) const {
    while (value->op == Op::Select) {
      const bool storesIfTrue = value->operands[2]->variable == trace_.before;
      if (!storesIfTrue && value->operands[1]->variable != trace_.before) break;
      guards.push_back(storesIfTrue ? value->operands[0] : ir::negation(value->operands[0]));
      value = value->operands[storesIfTrue ? 1 : 2];
    }
    return value;
  }

  const ir::Variable *onlySumIn(const ExprPtr &value) const {
    ir::VariableSet sums = ir::variablesRead(value);
    sums.remove_if([&](const ir::Variable *variable) { return !trace_.sums.contains(variable); });
    if (sums.size() != 1) throw NotAProduct{"a thread does not store a function of one sum"};
    return sums[0];
  }

  Access accessAt(const Address &address, Type type) const {
    const std::optional<Polynomial> index = address.bytes.dividedBy(ir::sizeOf(type));
    if (!index || !isMatrixElement(type) || !kernel_.findParameter(address.root->variable))
      throw NotAProduct{"a matrix is not an array of floats that a parameter points to"};
    return {address.root->variable, type, *index};
  }

  Factor factorOf(const ExprPtr &value) {
    const std::vector<ExprPtr> &operands = value->operands;
    if (value->op == Op::Load) return {accessAt(space_.readAddress(operands[0]), value->type)};
    if (value->op == Op::Convert && value->type == Type::F32) return factorOf(operands[0]);
    if (value->op != Op::Select) throw NotAProduct{"a factor is not an element of a matrix"};
    if (operands[1]->op == operands[2]->op && (operands[1]->op == Op::Load || operands[1]->op == Op::Convert)) {
      const ExprPtr &first = operands[1]->operands[0];
      const ExprPtr &second = operands[2]->operands[0];
      if (first->type == second->type)
        return factorOf(ir::rebuild(operands[1], {ir::select(operands[0], first, second)}));
    }
    const bool loadsIfTrue = ir::readsMemory(operands[1]);
    const ExprPtr &filler = operands[loadsIfTrue ? 2 : 1];
    Factor factor = factorOf(operands[loadsIfTrue ? 1 : 2]);
    const bool isZero = filler->isConstant() && filler->bits == 0;
    if (!isZero && ir::readsMemory(filler)) throw NotAProduct{"a factor comes from two places"};
    (isZero ? factor.zeroUnless : factor.unknownUnless)
        .push_back(loadsIfTrue ? operands[0] : ir::negation(operands[0]));
    return factor;
  }

  Axis axisOf(Symbol unit) const { return {Polynomial::of(unit), space_[unit].first, unit}; }

  /// Makes `major` the axis's next digit, if a step of it moves every matrix by some steps along the axis.
  bool extend(Axis &axis, Symbol major) {
    std::vector<Polynomial> weights;
    for (const Access *access : {&c_, &a_.access, &b_.access}) {
      const Polynomial step = access->index.coefficientOf(major);
      if (step == 0 && axis.strideIn(*access) == 0) continue;
      const std::optional<Polynomial> weight = step.dividedBy(axis.strideIn(*access));
      if (!weight || *weight == 0 || !space_.isUniform(*weight)) return false;
      weights.push_back(*weight);
    }
    if (weights.empty()) return false;
    for (const Polynomial &weight : weights) space_.requireEqual(weight, axis.size);
    axis.value = axis.value + weights[0] * Polynomial::of(major);
    axis.size = weights[0] * space_[major].first;
    return true;
  }

  /// Each takes a thread position with the block position that continues it, or one of the two alone.
  std::vector<Axis> gridAxes() {
    std::vector<Symbol> left = space_.gridPositions();
    for (const Symbol position : left)
      if (!c_.index.mentions(position)) space_.requireEqual(space_[position].first, 1);
    std::erase_if(left, [&](Symbol position) { return !c_.index.mentions(position); });
    std::vector<Axis> axes;
    while (!left.empty()) {
      Axis &axis = axes.emplace_back(axisOf(left.front()));
      left.erase(left.begin());
      const std::optional<Split> &split = space_.gridSplit();
      const bool isSplit = split && (axis.unit == split->quotient || axis.unit == split->remainder);
      if (space_[*axis.unit].kind != SymbolInfo::Kind::Thread || isSplit) continue;
      const auto block = llvm::find_if(
          left, [&](Symbol major) { return space_[major].kind == SymbolInfo::Kind::Block && extend(axis, major); });
      if (block != left.end()) left.erase(block);
    }
    return axes;
  }

  void findAxes(const std::vector<Symbol> &trips) {
    std::vector<Axis> axes = gridAxes();
    const auto take = [&](Axis &into, auto fits) {
      const auto found = llvm::find_if(axes, fits);
      if (found == axes.end()) throw NotAProduct{"the threads do not span rows and columns"};
      into = *found;
      axes.erase(found);
    };
    take(column_, [&](const Axis &axis) { return axis.strideIn(c_) == 1; });
    if (column_.strideIn(b_.access) == 0) std::swap(a_, b_);
    take(row_, [&](const Axis &axis) { return axis.strideIn(a_.access) != 0 && axis.strideIn(b_.access) == 0; });
    if (axes.size() > 1) throw NotAProduct{"the threads span more than batches, rows and columns"};
    if (!axes.empty()) batch_ = axes[0];

    depth_ = axisOf(trips.front());
    for (const Symbol trip : llvm::drop_begin(trips))
      if (!extend(depth_, trip)) throw NotAProduct{"the loops do not walk one line of each factor"};
    const auto isDense = [&](const Factor &factor, const Axis &across) {
      const Polynomial first = depth_.strideIn(factor.access);
      const Polynomial second = across.strideIn(factor.access);
      const auto mayBeOne = [&](const Polynomial &stride) { return !space_.provesNotNegative(stride - 2); };
      const auto mayBePositive = [&](const Polynomial &stride) { return !space_.provesNotNegative(0 - stride); };
      return mayBePositive(first) && mayBePositive(second) &&
             (first == 1 || second == 1 || (mayBeOne(first) && mayBeOne(second)));
    };
    if (!isDense(a_, row_) || !isDense(b_, column_)) throw NotAProduct{"a factor is not a dense matrix"};
  }

  /// The n for which `slack >= 0` means `axis < n`.
  std::optional<Polynomial> limitOf(const Polynomial &slack, const Axis &axis) {
    if (!axis.unit) return std::nullopt;
    if (space_.isUniform(slack + axis.value)) return slack + axis.value + 1;
    const std::optional<Split> &split = space_.gridSplit();
    if (!split || axis.unit != split->quotient) return std::nullopt;
    const Polynomial threads = slack + axis.value * split->divisor + Polynomial::of(split->remainder) + 1;
    if (!space_.isUniform(threads)) return std::nullopt;
    const Polynomial limit = space_.quotient(threads, split->divisor);
    space_.requireEqual(limit * split->divisor, threads);
    return limit;
  }

  Guard guardOf(const ExprPtr &condition) {
    const std::optional<Guard> guard = space_.readGuard(condition);
    if (!guard) throw NotAProduct{"a condition is not a bound"};
    for (const ExprPtr &uniform : guard->uniform) space_.require(uniform);
    return *guard;
  }

  /// Cuts `narrowed` down to where the condition holds. On the other axes it must hold throughout. So must a bound
  /// that is on no axis, if `mayBoundAnything` allows one.
  void narrow(const ExprPtr &condition, const std::vector<Axis *> &narrowed, bool mayBoundAnything = false) {
    for (const Polynomial &slack : guardOf(condition).notNegative) {
      const auto bounds = [&](Axis *axis) {
        const std::optional<Polynomial> limit = limitOf(slack, *axis);
        if (!limit) return false;
        if (llvm::is_contained(narrowed, axis)) axis->size = space_.minimum(axis->size, *limit);
        space_.requireOrder(axis->size, *limit);
        return true;
      };
      if (llvm::any_of(std::array{&batch_, &row_, &column_, &depth_}, bounds)) continue;
      if (!mayBoundAnything && !space_.isUniform(slack) && !space_.provesNotNegative(space_.lowest(slack)))
        throw NotAProduct{"a condition does not cut out a rectangle"};
      space_.requireOrder(0, slack);
    }
  }

  void findDepth(const Sum &sum) {
    for (const ExprPtr &guard : sum.guards) narrow(guard, {&depth_});
    for (const Factor *factor : {&a_, &b_})
      for (const ExprPtr &guard : factor->unknownUnless) narrow(guard, {}, true);
    const Polynomial whole = depth_.size;
    for (const ExprPtr &guard : a_.zeroUnless) narrow(guard, {&depth_});
    const Polynomial ofA = std::exchange(depth_.size, whole);
    for (const ExprPtr &guard : b_.zeroUnless) narrow(guard, {&depth_});
    // Where only one factor is padded with zeros, an infinity in the other makes the sum NaN.
    space_.requireEqual(ofA, depth_.size);
  }

  /// The last line of a split grid may lack some of its threads.
  void requireWholeLines(const Split &split) {
    Polynomial lines = 1;
    for (const Axis *axis : {&batch_, &row_, &column_})
      if (axis->unit == split.quotient) lines = axis->size;
    space_.requireOrder(lines * split.divisor, split.threads);
  }

  Matrix matrixOf(const Access &access, const Axis &down, const Axis &across) const {
    Matrix matrix{access.pointer,          access.type,           0,
                  batch_.strideIn(access), down.strideIn(access), across.strideIn(access)};
    matrix.first = access.index - matrix.batchStride * batch_.value - matrix.rowStride * down.value -
                   matrix.columnStride * across.value;
    for (const Polynomial &part : {matrix.first, matrix.batchStride, matrix.rowStride, matrix.columnStride})
      if (!space_.isUniform(part)) throw NotAProduct{"an index is not that of a matrix"};
    return matrix;
  }

  ExprPtr inputFor(const Matrix &matrix) {
    if (matrix.columnStride != 0 && matrix.columnStride != 1) throw NotAProduct{"an input does not run along the rows"};
    for (const Input &input : product_.inputs)
      if (input.matrix == matrix) return ir::read(input.variable);
    product_.inputs.push_back({kernel_.temporary(matrix.pointer->name, matrix.element), matrix});
    return ir::read(product_.inputs.back().variable);
  }

  /// Replaces loads by inputs, and settles conditions on positions. The Cube unit always reads both factors, so the
  /// thread must too: `mustSum` says that this part has to be reached for that.
  ExprPtr withInputs(const ExprPtr &value, bool mustSum) {
    if (value->op == Op::Load)
      return inputFor(matrixOf(accessAt(space_.readAddress(value->operands[0]), value->type), row_, column_));
    if (value->variable == trace_.before) return inputFor(product_.c);
    if (value->variable && value->variable != product_.sum && !kernel_.findParameter(value->variable))
      throw NotAProduct{"the result depends on more than the sum and its inputs"};
    std::vector<ExprPtr> operands = value->operands;
    if (value->op == Op::Select && !ir::reads(operands[0], product_.sum)) {
      const bool sumsIfTrue = ir::reads(operands[1], product_.sum);
      const bool isOnData = ir::readsMemory(operands[0]) || ir::reads(operands[0], trace_.before);
      if ((mustSum && sumsIfTrue != ir::reads(operands[2], product_.sum)) ||
          (!isOnData && !space_.isUniform(operands[0]))) {
        const bool holds = sumsIfTrue || !ir::reads(operands[2], product_.sum);
        narrow(holds ? operands[0] : ir::negation(operands[0]), {});
        return withInputs(operands[holds ? 1 : 2], mustSum);
      }
    }
    const bool hasSummed = value->op == Op::Select && ir::reads(operands[0], product_.sum);
    for (const auto &[index, operand] : llvm::enumerate(operands))
      operand = withInputs(operand, mustSum && (index == 0 || !hasSummed));
    return ir::rebuild(value, std::move(operands));
  }

  const ir::Kernel &kernel_;
  IndexSpace &space_;
  const Trace trace_;
  Factor a_, b_;
  Access c_;
  Axis batch_, row_, column_, depth_;
  Product product_;
};

} // namespace

Product findProduct(const ir::Kernel &kernel, IndexSpace &space, Lessons &lessons) {
  return Finder(kernel, space, traceThread(kernel, space, lessons)).run();
}

} // namespace cu2asc::cube
