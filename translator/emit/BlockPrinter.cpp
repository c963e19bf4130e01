#include "translator/emit/BlockPrinter.h"

#include "translator/emit/Origins.h"
#include "translator/ir/Build.h"
#include "translator/ir/Walk.h"

#include <clang/Format/Format.h>
#include <llvm/ADT/MapVector.h>

namespace cu2asc::emit {
namespace {

using namespace ir;
using Kind = Stmt::Kind;

class BlockPrinter {
public:
  BlockPrinter(const Block &root, ExprPrinter &printer, Names &names)
      : printer_(printer), names_(names), assignments_(countAssignments(root)) {
    findScopes(root);
    for (const auto &[variable, scope] : scopes_) declaredBefore_[scope.path.back().stmt].push_back(variable);
  }

  std::string print(const Block &block, std::size_t count) {
    std::string text;
    std::vector<const Variable *> declared;
    for (std::size_t i = 0; i < count; ++i) {
      const Stmt &stmt = block[i];
      text += commentOf(stmt);
      const bool startsFor = i + 1 < count && isCounterOf(stmt, block[i + 1]);
      if (startsFor) text += commentOf(block[i + 1]) + declareEarly(block[i + 1], declared);
      text += declareEarly(stmt, declared) + originMark(stmt.place);
      if (!startsFor) {
        text += statement(stmt, declared);
        continue;
      }
      std::vector<const Variable *> counter;
      const std::string start = assignment(stmt, counter);
      text += loop(block[++i], start);
      undeclare(counter);
    }
    undeclare(declared);
    return text;
  }

private:
  struct Step {
    const Block *block;
    const Stmt *stmt;
  };

  /// The way down to the statement that first mentions a variable, cut short at the scope that holds every mention.
  struct Scope {
    std::vector<Step> path;
    const Stmt *last = nullptr; ///< The last statement of that scope to mention it.
  };

  void findScopes(const Block &block) {
    for (const Stmt &stmt : block) {
      path_.push_back({&block, &stmt});
      for (const ExprPtr &operand : stmt.operands)
        forEachNode(operand, [&](const ExprPtr &node) { mention(node->variable); });
      mention(stmt.target);
      findScopes(stmt.body);
      findScopes(stmt.otherwise);
      path_.pop_back();
    }
  }

  void mention(const Variable *variable) {
    if (!variable || printer_.isBound(variable)) return;
    Scope &scope = scopes_[variable];
    if (scope.path.empty()) scope.path = path_;
    std::size_t depth = 0;
    while (depth < scope.path.size() && depth < path_.size() && scope.path[depth].block == path_[depth].block) ++depth;
    scope.path.resize(depth);
    scope.last = path_[depth - 1].stmt;
  }

  static std::string commentOf(const Stmt &stmt) {
    std::string text;
    for (const llvm::StringRef line : llvm::split(stmt.comment, '\n'))
      if (!line.empty()) text += "// " + line.split('\0').first.str() + "\n";
    return text;
  }

  std::string declare(const Variable *variable, bool isConst, std::vector<const Variable *> &declared) {
    const std::string name = names_.take(variable->name);
    printer_.bind(variable, name);
    printer_.useType(variable->type);
    declared.push_back(variable);
    return declaration(*variable, name, isConst);
  }

  void undeclare(const std::vector<const Variable *> &declared) {
    for (const Variable *variable : declared) {
      names_.release(printer_.print(read(variable)));
      printer_.unbind(variable);
    }
  }

  /// Declares what the statement is the first to mention, apart from what it can declare by assigning it.
  std::string declareEarly(const Stmt &stmt, std::vector<const Variable *> &declared) {
    std::string text;
    for (const Variable *variable : declaredBefore_.lookup(&stmt))
      if (stmt.target != variable || reads(stmt.operands[0], variable))
        text += declare(variable, false, declared) + "{};\n";
    return text;
  }

  /// Whether the loop's last statement can move into its head.
  bool endsWithStep(const Stmt &loop) const {
    if (!loop.is(Kind::While) || loop.body.size() < 2 || !loop.body.back().is(Kind::Assign)) return false;
    const Stmt &step = loop.body.back();
    const auto livesInside = [&](const Expr &node) {
      const auto *scope = scopes_.find(node.variable);
      return scope != scopes_.end() && scope->second.path.back().block == &loop.body;
    };
    return reads(loop.operands[0], step.target) && reads(step.operands[0], step.target) &&
           !anyNode(step.operands[0], livesInside);
  }

  bool isCounterOf(const Stmt &start, const Stmt &loop) const {
    if (!start.is(Kind::Assign) || !endsWithStep(loop) || loop.body.back().target != start.target) return false;
    const auto *scope = scopes_.find(start.target);
    return scope != scopes_.end() && scope->second.last == &loop;
  }

  std::string assignment(const Stmt &stmt, std::vector<const Variable *> &declared) {
    const Variable *target = stmt.target;
    const ExprPtr &value = stmt.operands[0];
    if (!printer_.isBound(target)) {
      const std::string text = printer_.printFor(*target, value);
      return declare(target, assignments_.lookup(target) == 1, declared) + " = " + text;
    }
    const std::string name = printer_.print(read(target));
    static const std::map<Op, std::string> kCompound = {{Op::Add, "+"}, {Op::Sub, "-"}, {Op::Mul, "*"}, {Op::Div, "/"}};
    const auto compound = kCompound.find(value->op);
    if (compound == kCompound.end() || value->operands[0]->variable != target || target->type == Type::F64)
      return name + " = " + printer_.printFor(*target, value);
    if (value->operands[1]->is(1) && value->op <= Op::Sub) return compound->second + compound->second + name;
    const ExprPtr &right = value->operands[1];
    return name + " " + compound->second + "= " +
           (right->isConstant() ? printer_.printFor(*target, right) : printer_.print(right));
  }

  std::string braced(const Block &block, std::size_t count) { return "{\n" + print(block, count) + "}"; }
  std::string braced(const Block &block) { return braced(block, block.size()); }

  std::string loop(const Stmt &stmt, const std::string &start) {
    const std::string condition = printer_.print(stmt.operands[0]);
    if (!endsWithStep(stmt)) return "while (" + condition + ") " + braced(stmt.body) + "\n";
    std::vector<const Variable *> none;
    const std::string step = assignment(stmt.body.back(), none);
    return "for (" + start + "; " + condition + "; " + step + ") " + braced(stmt.body, stmt.body.size() - 1) + "\n";
  }

  std::string statement(const Stmt &stmt, std::vector<const Variable *> &declared) {
    switch (stmt.kind) {
    case Kind::Assign: return assignment(stmt, declared) + ";\n";
    case Kind::While: return loop(stmt, "");
    case Kind::Target: return printer_.expand(stmt.text, stmt.operands) + "\n";
    case Kind::Repeat: return printer_.expand(stmt.text, stmt.operands) + " " + braced(stmt.body) + "\n";
    case Kind::Store: {
      const ExprPtr &address = stmt.operands[0];
      const ExprPtr &value = stmt.operands[1];
      if (address->type == Type::LocalPointer || printer_.storesDirectly())
        return printer_.element(address, value->type) + " = " + printer_.print(value) + ";\n";
      return "memory.Store<" + std::to_string(storeSites_++) + ">(" + printer_.pointer(address, value->type) + ", " +
             printer_.print(value) + ");\n";
    }
    case Kind::If: {
      const std::string text = "if (" + printer_.print(stmt.operands[0]) + ") " + braced(stmt.body);
      if (stmt.otherwise.empty()) return text + "\n";
      const Stmt &next = stmt.otherwise[0];
      const bool chains =
          stmt.otherwise.size() == 1 && next.is(Kind::If) && next.comment.empty() && !declaredBefore_.contains(&next);
      return text + " else " + (chains ? statement(next, declared) : braced(stmt.otherwise) + "\n");
    }
    default: throw std::logic_error("a statement was not lowered before printing");
    }
  }

  ExprPrinter &printer_;
  Names &names_;
  VariableCounts assignments_;
  std::vector<Step> path_;
  llvm::MapVector<const Variable *, Scope> scopes_;
  llvm::DenseMap<const Stmt *, std::vector<const Variable *>> declaredBefore_;
  unsigned storeSites_ = 0;
};

} // namespace

std::string printBlock(const Block &block, ExprPrinter &printer, Names &names) {
  return BlockPrinter(block, printer, names).print(block, block.size());
}

std::string format(const std::string &code) {
  static const clang::format::FormatStyle style = [] {
    clang::format::FormatStyle result = clang::format::getLLVMStyle();
    result.ColumnLimit = 120;
    result.IndentWidth = 4;
    result.AccessModifierOffset = -4;
    result.ReflowComments = false;
    // Each of these would be another pass over code that gives it nothing to do.
    result.FixNamespaceComments = false;
    result.SortUsingDeclarations = clang::format::FormatStyle::SUD_Never;
    result.AllowShortIfStatementsOnASingleLine = clang::format::FormatStyle::SIS_WithoutElse;
    return result;
  }();
  const auto edits = clang::format::reformat(style, code, {clang::tooling::Range(0, code.size())});
  return llvm::cantFail(clang::tooling::applyAllReplacements(code, edits));
}

std::string stringLiteral(std::string_view text) {
  std::string literal = "\"";
  llvm::raw_string_ostream(literal).write_escaped(text);
  return literal + "\"";
}

} // namespace cu2asc::emit
