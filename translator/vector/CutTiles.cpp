#include "translator/analysis/Polynomial.h"
#include "translator/ir/Build.h"
#include "translator/vector/Normalize.h"
#include "translator/vector/Tiles.h"

namespace cu2asc::vector {
namespace {

using namespace ir;
using Kind = Stmt::Kind;

/// With a shorter period or a longer stride, tiles would be so short that masks and gathers are quicker.
constexpr std::int64_t kShortestPeriod = 128;
constexpr std::int64_t kLongestStride = 4096;

class TileCutter {
public:
  TileCutter(Kernel &kernel, const LaneSpace &lanes, std::vector<ExprPtr> *periods)
      : kernel_(kernel), lanes_(lanes), periods_(periods), shapes_(unrepeatableValues(kernel.body, lanes, false)),
        assigned_(variablesAssigned(kernel.body)) {
    for (std::size_t before = -1; std::exchange(before, indexes_.size()) != indexes_.size();)
      forEachStmt(kernel.body, [&](const Stmt &stmt) {
        if (addressIn(stmt) || stmt.isLoop() || indexes_.contains(stmt.target))
          indexes_.set_union(variablesRead(stmt.operands[0]));
      });
  }

  bool run() {
    cut(kernel_.body);
    return changed_;
  }

private:
  void cut(Block &block) {
    const Block outside = known_;
    Block result;
    for (Stmt &stmt : block) {
      Block before;
      if (stmt.is(Kind::While)) {
        isIndex_ = true;
        cutLoopTest(stmt, before);
      } else if (!stmt.is(Kind::Target)) {
        for (ExprPtr &operand : stmt.operands) {
          isIndex_ = addressIn(stmt) ? &operand == stmt.operands.data() : indexes_.contains(stmt.target);
          operand = cut(operand, before);
        }
      }
      if ((stmt.is(Kind::If) || stmt.isLoop()) && !shapes_.varies(stmt.operands[0])) {
        cut(stmt.body);
        cut(stmt.otherwise);
      }
      appendInPlaceOf(result, std::move(before), Stmt{.place = stmt.place});
      forget(stmt);
      result.push_back(std::move(stmt));
    }
    block = std::move(result);
    known_ = outside;
  }

  void cutLoopTest(Stmt &loop, Block &before) {
    const bool changedBefore = changed_;
    known_.clear();
    const ExprPtr test = cut(loop.operands[0], before);
    known_.clear();
    // Only a loop that Plan can follow to its end may cut, and nothing made for one trip's test may outlive it.
    if (shapes_.varies(test) || !variablesAssigned(before).empty()) {
      before.clear();
      changed_ = changedBefore;
      return;
    }
    loop.operands[0] = test;
    append(loop.body, before);
  }

  ExprPtr cut(const ExprPtr &expr, Block &before) {
    out_ = &before;
    return rewrite(expr, [&](const ExprPtr &node) -> ExprPtr {
      if (node->operands.size() != 2 || !isInteger(node->operands[0]->type)) return nullptr;
      const bool commutes = isComparison(node->op) || node->op == Op::Min || node->op == Op::Max;
      const bool swaps = commutes && !shapes_.varies(node->operands[0]);
      const ExprPtr &moving = node->operands[swaps ? 1 : 0];
      const ExprPtr &fixed = node->operands[swaps ? 0 : 1];
      if (!lanes_.affects(moving) || shapes_.varies(fixed)) return nullptr;
      const auto strides = shapes_.stridesOf(moving);
      if (!strides || (strides->column->isConstant() && std::abs(strides->column->integer()) > kLongestStride))
        return nullptr;
      if (isComparison(node->op))
        return cutComparison(swaps ? mirrored(node)->op : node->op, moving, strides->column, fixed);
      if (!commutes) return cutDivision(node->op, moving, strides->column, fixed);
      if (!isIndex_) return nullptr;
      const ExprPtr isInside = cutComparison(node->op == Op::Min ? Op::Le : Op::Ge, moving, strides->column, fixed);
      isStencil_ = isStencil_ || Polynomial::ideal(moving).constantTerm() != 0 ||
                   anyNode(moving, [&](const Expr &inner) { return assigned_.contains(inner.variable); });
      if (!strides->column->is(1) || !isStencil_) return select(named("isInside", isInside), moving, fixed);
      // The few lanes at a border go one by one, so that the others have a stride that a queue can take.
      add(targetStatement("if ($0) tile.count = 1;", {negation(isInside)}));
      const ExprPtr first = named("clamped", binary(node->op, lanes_.atFirstLane(moving), fixed));
      return binary(Op::Add, first, convert(first->type, read(lanes_.column)));
    });
  }

  ExprPtr cutComparison(Op op, const ExprPtr &moving, const ExprPtr &stride, const ExprPtr &bound) {
    if (op != Op::Le && op != Op::Gt) keep("KeepBelow", moving, stride, bound);
    if (op != Op::Lt && op != Op::Ge) keep("KeepAbove", moving, stride, bound);
    return binary(op, lanes_.atFirstLane(moving), bound);
  }

  ExprPtr cutDivision(Op op, const ExprPtr &moving, const ExprPtr &stride, const ExprPtr &right) {
    ExprPtr divisor = op == Op::Div || op == Op::Rem ? right : nullptr;
    if (op == Op::Shr && right->isConstant() && right->bits <= 30) divisor = constant(moving->type, 1 << right->bits);
    if (op == Op::And && right->isConstant() && right->bits < 1 << 30 && llvm::isMask_64(right->bits))
      divisor = binary(Op::Add, right, 1);
    if (!divisor || !stride->isConstant() || stride->integer() < 1 || stride->integer() > 16) return nullptr;
    if (divisor->isConstant() && divisor->integer() > 0 && stride->integer() % divisor->integer() == 0) {
      // Every lane has the same remainder, as long as the dividend keeps its sign.
      keep("KeepBelow", moving, stride, constant(moving->type, 0));
      const ExprPtr atFirst = binary(op, lanes_.atFirstLane(moving), right);
      if (op == Op::Rem || op == Op::And) return atFirst;
      return binary(
          Op::Add, named("quotient", atFirst),
          binary(Op::Mul, convert(moving->type, read(lanes_.column)), stride->integer() / divisor->integer()));
    }
    if (divisor->isConstant() && divisor->integer() < kShortestPeriod * stride->integer()) return nullptr;
    if (!divisor->isConstant() && isKnownAtLaunch(kernel_, divisor)) {
      if (!periods_) return nullptr;
      periods_->push_back(divisor);
    }
    // Shifts and masks treat a negative number as they do its bits.
    const Type type = op == Op::Div || op == Op::Rem ? moving->type : bitsType(moving->type);
    keep("KeepQuotient", convert(type, moving), stride, convert(type, divisor));
    const ExprPtr atFirst = binary(op, lanes_.atFirstLane(moving), right);
    if (op == Op::Div || op == Op::Shr) return atFirst;
    const ExprPtr moved = binary(Op::Mul, convert(moving->type, read(lanes_.column)), convert(moving->type, stride));
    return binary(Op::Add, named("remainder", atFirst), moved);
  }

  ExprPtr named(const char *name, ExprPtr value) {
    const Variable *variable = kernel_.temporary(name, value->type);
    return read(add(assign(variable, std::move(value))).target);
  }

  const Stmt &add(Stmt stmt) {
    const auto same = llvm::find_if(known_, [&](const Stmt &other) {
      return other.text == stmt.text && std::ranges::equal(other.operands, stmt.operands, equal);
    });
    if (same != known_.end()) return *same;
    stmt.marks = stmt.is(Kind::Target) ? kPlan : 0;
    out_->push_back(stmt);
    return known_.emplace_back(std::move(stmt));
  }

  void forget(const Stmt &stmt) {
    const VariableSet changed = variablesAssigned(stmt);
    std::erase_if(known_, [&](const Stmt &made) {
      return llvm::any_of(variablesRead(Block{made}),
                          [&](const Variable *variable) { return changed.contains(variable); });
    });
  }

  void keep(const std::string &what, const ExprPtr &moving, const ExprPtr &stride, const ExprPtr &bound) {
    const auto emit = [&](const std::string &text, std::vector<ExprPtr> operands) {
      add(targetStatement(text, std::move(operands)));
    };

    // A value that wraps before it is widened stops being affine there.
    forEachNode(moving, [&](const ExprPtr &node) {
      if (!isIndexConversion(*node) || sizeOf(node->type) <= sizeOf(node->operands[0]->type)) return;
      const ExprPtr &narrow = node->operands[0];
      if (lanes_.affects(narrow) && !narrow->variable)
        emit("tile.KeepUnwrapped($0, $1);", {lanes_.atFirstLane(narrow), brief(strideOf(narrow, lanes_.column))});
    });
    emit("tile." + what + "($0, $1, $2);", {lanes_.atFirstLane(moving), brief(stride), bound});
    changed_ = true;
  }

  Kernel &kernel_;
  const LaneSpace &lanes_;
  std::vector<ExprPtr> *periods_;
  Shapes shapes_;
  VariableSet assigned_;
  VariableSet indexes_; ///< What addresses and loop bounds are made from.
  bool isIndex_ = false;
  bool isStencil_ = false;
  Block known_; ///< What has been made for earlier statements, and still holds.
  Block *out_ = nullptr;
  bool changed_ = false;
};

} // namespace

Shapes unrepeatableValues(const Block &body, const LaneSpace &lanes, bool afterStores) {
  VariableSet loaded;
  forEachStmt(body, [&](const Stmt &stmt) {
    if (isLoad(stmt) && (afterStores || (stmt.marks & kLate) != 0)) loaded.insert(stmt.target);
  });
  return {body, lanes, loaded};
}

void cutTiles(Kernel &kernel, const LaneSpace &lanes, std::vector<ExprPtr> *periods) {
  constexpr unsigned kMaxRounds = 8;
  for (unsigned round = 0; round < kMaxRounds && TileCutter(kernel, lanes, periods).run(); ++round)
    inlineIndexes(kernel, VariableSet(&lanes.column, &lanes.column + 1));
}

} // namespace cu2asc::vector
