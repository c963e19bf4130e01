#include "translator/ir/Dump.h"

#include "translator/ir/Fold.h"

#include <llvm/ADT/MapVector.h>

namespace cu2asc::ir {
namespace {

class Dumper {
public:
  std::string print(const ExprPtr &expr) {
    constexpr const char *kBuiltins[] = {"threadIdx", "threadRank", "blockIdx",    "blockRank",
                                         "blockDim",  "gridDim",    "blockThreads"};
    switch (expr->op) {
    case Op::Constant:
      return isFloat(expr->type) ? std::to_string(floatValue(*expr).convertToDouble())
                                 : std::to_string(expr->integer());
    case Op::Variable: return print(expr->variable);
    case Op::Builtin: return kBuiltins[static_cast<int>(expr->builtin)] + std::string(".") + "xyz"[expr->bits];
    case Op::AddressOf: return "&" + expr->object->name;
    case Op::Offset: return "offset*" + std::to_string(expr->bits) + print(expr->operands);
    default: break;
    }
    const std::string head = expr->text.empty() ? std::string(nameOf(expr->op)) : expr->text;
    return head + "." + std::string(nameOf(expr->type)) + print(expr->operands);
  }

  std::string print(const Block &block, const std::string &indent) {
    constexpr const char *kKinds[] = {"", "store", "if", "while", "effect", "labeled", "exit", "", ""};
    std::string text;
    for (const Stmt &stmt : block) {
      text +=
          indent + (stmt.target ? print(stmt.target) + " = " : "") + kKinds[static_cast<int>(stmt.kind)] + stmt.text;
      if (stmt.is(Stmt::Kind::Effect)) text += std::to_string(static_cast<int>(stmt.effect));
      text += (stmt.is(Stmt::Kind::Assign) ? print(stmt.operands[0]) : print(stmt.operands)) + "\n";
      text += print(stmt.body, indent + "  ");
      if (!stmt.otherwise.empty()) text += indent + "else\n" + print(stmt.otherwise, indent + "  ");
    }
    return text;
  }

private:
  std::string print(const Variable *variable) {
    std::vector<const Variable *> &namesakes = namesakes_[variable->name];
    if (!llvm::is_contained(namesakes, variable)) namesakes.push_back(variable);
    const auto position = llvm::find(namesakes, variable) - namesakes.begin();
    return variable->name + (position == 0 ? "" : "'" + std::to_string(position));
  }

  std::string print(const std::vector<ExprPtr> &operands) {
    std::vector<std::string> parts;
    for (const ExprPtr &operand : operands) parts.push_back(print(operand));
    return "(" + llvm::join(parts, ", ") + ")";
  }

  std::map<std::string, std::vector<const Variable *>> namesakes_;
};

} // namespace

std::string dump(const ExprPtr &expr) { return Dumper().print(expr); }

std::string dump(const Block &block) { return Dumper().print(block, ""); }

} // namespace cu2asc::ir
