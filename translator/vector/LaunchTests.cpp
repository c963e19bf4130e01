// Tests of memory overlap, as expressions for the launcher over the types of "cu2asc/reach.h".
#include "translator/analysis/Loops.h"
#include "translator/analysis/Polynomial.h"
#include "translator/ir/Build.h"
#include "translator/vector/Aliasing.h"
#include "translator/vector/Lanes.h"
#include "translator/vector/Normalize.h"

namespace cu2asc::vector {
namespace {

using namespace ir;

ExprPtr number(std::int64_t value) { return constant(llvm::isInt<32>(value) ? Type::I32 : Type::I64, value); }

ExprPtr listOf(const std::vector<ExprPtr> &items, const std::string &open, const std::string &close) {
  std::vector<std::string> places;
  for (std::size_t i = 0; i < items.size(); ++i) places.push_back("$" + std::to_string(i));
  std::vector<ExprPtr> plain;
  llvm::transform(items, std::back_inserter(plain), brief);
  return targetValue(Type::I64, open + llvm::join(places, ", ") + close, plain);
}

/// Bounds indexes by interval arithmetic. Its results have the type `cu2asc::Range`, or convert to it.
class Bounder {
public:
  Bounder(const Kernel &kernel, const std::vector<Axis> &axes) : kernel_(kernel), axes_(axes) {
    const VariableCounts assignments = countAssignments(kernel.body);
    const auto learn = [&](const Block &block) {
      for (std::size_t i = 0; i < block.size(); ++i) {
        if (block[i].is(Stmt::Kind::Assign) && assignments.lookup(block[i].target) == 1)
          values_[block[i].target] = block[i].operands[0];
        const auto counted = findCountedLoop(block, i);
        if (counted && assignments.lookup(counted->counter) == 2 && countsUp(block[i], *counted) &&
            !isReadOutside(kernel.body, block[i], counted->counter))
          counters_[counted->counter] = {counted->start, block[i].operands[0]};
      }
    };
    learn(kernel.body);
    forEachStmt(kernel.body, [&](const Stmt &stmt) { learn(stmt.body), learn(stmt.otherwise); });
  }

  /// Null if nothing useful is known.
  ExprPtr rangeOf(const ExprPtr &expr) {
    if (++steps_ > kMaxSteps) return nullptr;
    const std::vector<ExprPtr> &operands = expr->operands;
    if (isKnownAtLaunch(kernel_, expr)) return convert(Type::I64, expr);
    if (isInteger(expr->type) && sizeOf(expr->type) < 4) {
      const std::int64_t lowest = isSigned(expr->type) ? llvm::minIntN(bitsOf(expr->type)) : 0;
      return between(number(lowest), number(lowest + (1 << bitsOf(expr->type)) - 1));
    }
    if (!isInteger(expr->type) && !isPointer(expr->type)) return nullptr;
    const bool byConstant = operands.size() == 2 && operands[1]->isConstant() && operands[1]->bits <= INT32_MAX;
    switch (expr->op) {
    case Op::Variable: return rangeOf(expr->variable);
    case Op::Builtin:
      if (expr->builtin != Builtin::ThreadIdx && expr->builtin != Builtin::BlockIdx) return nullptr;
      return below(builtin(expr->builtin == Builtin::ThreadIdx ? Builtin::BlockDim : Builtin::GridDim, expr->bits));
    case Op::Convert: return rangeOf(operands[0]);
    case Op::Offset:
      return combine(Op::Add, rangeOf(operands[0]),
                     combine(Op::Mul, rangeOf(operands[1]), constant(Type::I64, expr->bits)));
    case Op::Neg: return combine(Op::Sub, constant(Type::I64, 0), rangeOf(operands[0]));
    case Op::Add:
    case Op::Sub:
    case Op::Mul: return combine(expr->op, rangeOf(operands[0]), rangeOf(operands[1]));
    case Op::Div: return helper("cu2asc::quotient(", {rangeOf(operands[0]), rangeOf(operands[1])});
    case Op::Rem: return helper("cu2asc::modulo(", {rangeOf(operands[0]), rangeOf(operands[1])});
    case Op::Min: return helper("cu2asc::lesser(", {rangeOf(operands[0]), rangeOf(operands[1])});
    case Op::Max: return helper("cu2asc::greater(", {rangeOf(operands[0]), rangeOf(operands[1])});
    case Op::Select: return helper("cu2asc::either(", {rangeOf(operands[1]), rangeOf(operands[2])});
    case Op::And: return byConstant ? between(number(0), operands[1]) : nullptr;
    case Op::Shl:
    case Op::Shr: {
      if (!byConstant || operands[1]->bits > 30) return nullptr;
      const ExprPtr factor = constant(Type::I64, 1 << operands[1]->bits);
      return expr->op == Op::Shl ? combine(Op::Mul, rangeOf(operands[0]), factor)
                                 : helper("cu2asc::quotient(", {rangeOf(operands[0]), factor});
    }
    default: return nullptr;
    }
  }

private:
  static constexpr unsigned kMaxSteps = 1000;

  static bool countsUp(const Stmt &loop, const CountedLoop &counted) {
    const ExprPtr &condition = loop.operands[0];
    return (condition->op == Op::Lt || condition->op == Op::Le) && counted.stepIndex + 1 == loop.body.size() &&
           Polynomial::ideal(condition->operands[0]) == Polynomial::ideal(read(counted.counter)) &&
           !reads(condition->operands[1], counted.counter) && counted.next->op == Op::Add &&
           counted.next->operands[0]->variable == counted.counter &&
           !mayWrapBelowZero(convert(Type::U32, counted.next->operands[1]));
  }

  static ExprPtr helper(const std::string &open, const std::vector<ExprPtr> &ranges) {
    return llvm::is_contained(ranges, nullptr) ? nullptr : listOf(ranges, open, ")");
  }
  static ExprPtr between(ExprPtr lowest, ExprPtr highest) {
    return helper("cu2asc::between(", {std::move(lowest), std::move(highest)});
  }
  static ExprPtr below(ExprPtr extent) { return helper("cu2asc::below(", {std::move(extent)}); }
  static ExprPtr combine(Op op, const ExprPtr &a, const ExprPtr &b) { return a && b ? binary(op, a, b) : nullptr; }

  ExprPtr rangeOf(const Variable *variable) {
    if (kernel_.findParameter(variable)) return constant(Type::I64, 0); // Addresses count from their root.
    for (const Axis &axis : axes_)
      if (axis.variable == variable) return below(axis.extent);
    if (const ExprPtr value = values_.lookup(variable)) return rangeOf(value);
    const auto [start, condition] = counters_.lookup(variable);
    if (!start) return nullptr;
    return between(rangeOf(start),
                   combine(Op::Sub, rangeOf(condition->operands[1]), constant(Type::I64, condition->op == Op::Lt)));
  }

  const Kernel &kernel_;
  const std::vector<Axis> &axes_;
  Substitution values_;
  llvm::DenseMap<const Variable *, std::pair<ExprPtr, ExprPtr>> counters_;
  unsigned steps_ = 0;
};

/// Accesses that lie at constant distances from each other.
struct Cluster {
  Access lowest;
  std::int64_t bytes = 0;
  bool writes = false;
  bool isAtomic = true;
};

std::vector<Cluster> clustersOf(const Aliasing &aliasing, const std::vector<Access> &accesses) {
  std::vector<Cluster> clusters;
  for (const Access &access : accesses) {
    auto cluster =
        llvm::find_if(clusters, [&](const Cluster &other) { return aliasing.distance(other.lowest, access); });
    if (cluster == clusters.end()) cluster = clusters.insert(cluster, {access});
    const std::int64_t distance = *aliasing.distance(cluster->lowest, access);
    cluster->bytes = std::max(cluster->bytes, distance + sizeOf(access.type)) - std::min<std::int64_t>(distance, 0);
    if (distance < 0) cluster->lowest = access;
    cluster->writes |= access.writes;
    cluster->isAtomic &= access.stmt->is(Effect::Atomic) && !access.stmt->target && access.stmt->op == Op::Add &&
                         access.stmt->atomic == Atomic::Combine;
  }
  return clusters;
}

} // namespace

ExprPtr testOfApartness(const Kernel &kernel, const std::vector<Access> &accesses, const std::vector<Axis> &axes,
                        bool allowsInPlace) {
  const Aliasing aliasing(kernel);
  llvm::MapVector<const Variable *, std::vector<Access>> byRoot;
  for (const Access &access : accesses)
    if (!access.isShared() && !aliasing.isRestricted(access)) byRoot[access.root].push_back(access);
  const auto isWritten = [](const auto &entry) {
    return llvm::any_of(entry.second, [](const Access &access) { return access.writes; });
  };
  if (byRoot.contains(nullptr))
    return llvm::any_of(accesses, [](const Access &access) { return access.writes; }) ? nullptr : boolean(true);
  if (byRoot.size() < 2 || llvm::none_of(byRoot, isWritten)) return boolean(true);

  Bounder bounder(kernel, axes);
  std::vector<std::pair<Polynomial, std::int64_t>> patterns;
  std::vector<ExprPtr> written;
  std::vector<ExprPtr> onlyRead;
  for (const auto &entry : byRoot) {
    const std::vector<Cluster> clusters = clustersOf(aliasing, entry.second);
    ExprPtr range;
    std::int64_t bytes = 0;
    for (const Cluster &cluster : clusters) {
      const ExprPtr more = bounder.rangeOf(cluster.lowest.address);
      if (!more) return nullptr;
      range = range ? listOf({range, more}, "cu2asc::either(", ")") : more;
      bytes = std::max(bytes, cluster.bytes);
    }
    std::vector<ExprPtr> fields{read(entry.first), range, number(bytes)};
    if (allowsInPlace && clusters.size() == 1 && !clusters[0].isAtomic) {
      const std::pair pattern(Polynomial::ideal(clusters[0].lowest.address) - Polynomial::ideal(read(entry.first)),
                              bytes);
      if (!llvm::is_contained(patterns, pattern)) patterns.push_back(pattern);
      fields.push_back(number(llvm::find(patterns, pattern) - patterns.begin() + 1));
    }
    (isWritten(entry) ? written : onlyRead).push_back(listOf(fields, "{", "}"));
  }
  return targetValue(Type::Bool, "cu2asc::areApart($0, $1)", {listOf(written, "{", "}"), listOf(onlyRead, "{", "}")});
}

ExprPtr testOfDistinctTrips(const Kernel &kernel, const std::vector<Access> &accesses, const std::vector<Axis> &loops,
                            const VariableSet &changing) {
  const std::vector<Cluster> clusters = clustersOf(Aliasing(kernel), accesses);
  const auto addressOf = [](const Cluster &cluster) {
    return cluster.lowest.isShared() ? cluster.lowest.address->operands[0] : cluster.lowest.address;
  };
  ExprPtr test = boolean(true);
  for (const Cluster &cluster : clusters) {
    for (const Cluster &other : clusters) {
      const bool meet =
          other.lowest.root == cluster.lowest.root && other.lowest.isShared() == cluster.lowest.isShared();
      if (!cluster.writes || !meet || (cluster.isAtomic && other.isAtomic) || (other.writes && &other < &cluster))
        continue;
      const ExprPtr address = addressOf(cluster);
      if (anyNode(address, [&](const Expr &node) { return changing.contains(node.variable); })) return nullptr;
      const std::int64_t bytes = std::max(cluster.bytes, other.bytes);
      std::vector<ExprPtr> steps;
      if (&other != &cluster) {
        // Two clusters a fixed way apart are like two trips of one more loop.
        const ExprPtr gap = (Polynomial::ideal(addressOf(other)) - Polynomial::ideal(address)).toExpr(Type::I64);
        const bool hasExtents = llvm::all_of(loops, [](const Axis &loop) { return loop.extent; });
        if (!hasExtents || !isKnownAtLaunch(kernel, gap)) return nullptr;
        steps.push_back(listOf({gap, number(2)}, "{", "}"));
      }
      for (const Axis &loop : loops) {
        const ExprPtr stride = strideOf(address, loop.variable);
        if (!stride || !isKnownAtLaunch(kernel, stride)) return nullptr;
        if (stride->isConstant() && std::abs(stride->integer()) < bytes) return nullptr;
        if (!stride->isConstant() || loops.size() > 1 || &other != &cluster)
          steps.push_back(listOf({stride, loop.extent ? convert(Type::I64, loop.extent) : number(2)}, "{", "}"));
      }
      if (!steps.empty())
        test = binary(Op::And, test,
                      targetValue(Type::Bool, "cu2asc::areDistinct($0, $1)", {number(bytes), listOf(steps, "{", "}")}));
    }
  }
  return test;
}

} // namespace cu2asc::vector
