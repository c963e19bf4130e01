/// Prints IR expressions as C++, for a kernel or for its launcher.
#pragma once

#include "translator/emit/Names.h"
#include "translator/ir/Kernel.h"

#include <llvm/ADT/DenseMap.h>

namespace cu2asc::emit {

std::string typeName(ir::Type type);

/// The declaration of a variable, without its value.
std::string declaration(const ir::Variable &variable, const std::string &name, bool isConst = false);

class ExprPrinter {
public:
  /// `headers` gains the support headers that the text needs. `launch` names the launcher's first parameter, and is
  /// empty in device code.
  explicit ExprPrinter(std::set<std::string> &headers, std::string launch = "")
      : headers_(headers), launch_(std::move(launch)) {}

  /// Has the variable print as `text` from now on.
  void bind(const ir::Variable *variable, std::string text) { spellings_[variable] = std::move(text); }
  void unbind(const ir::Variable *variable) { spellings_.erase(variable); }
  bool isBound(const ir::Variable *variable) const { return spellings_.contains(variable); }

  std::string print(const ir::ExprPtr &expr) { return term(expr).text; }
  /// As `print`, where the result initialises `variable`.
  std::string printFor(const ir::Variable &variable, const ir::ExprPtr &expr);
  /// Replaces $0, $1, ... in the text.
  std::string expand(std::string_view text, const std::vector<ir::ExprPtr> &operands);
  std::string pointer(const ir::ExprPtr &address, ir::Type pointee) { return retyped(address, pointee).text; }
  /// The lvalue at an address in local memory.
  std::string element(const ir::ExprPtr &address, ir::Type type) { return elementTerm(address, type).text; }
  void useType(ir::Type type);
  /// For code that loads only global memory that it does not store to, and so needs no `GlobalMemory` for it.
  void loadDirectly() { loadsDirectly_ = true; }
  /// For threads, whose stores are safe too.
  void accessDirectly() { loadsDirectly_ = storesDirectly_ = true; }
  bool storesDirectly() const { return storesDirectly_; }

private:
  enum Precedence { kPostfix, kUnary, kProduct, kSum, kShift, kOrder, kEquality, kBitwise, kAnd, kOr, kConditional };

  struct Term {
    std::string text;
    Precedence precedence = kPostfix;
    std::optional<ir::Type> pointee; ///< Nothing for a void pointer.
  };

  static std::string operand(const Term &term, int loosest);
  Term term(const ir::ExprPtr &expr);
  Term constantTerm(const ir::Expr &expr, bool needsExactType);
  Term floatTerm(const ir::Expr &expr);
  Term builtinTerm(const ir::Expr &expr) const;
  Term conversionTerm(const ir::Expr &expr);
  Term arithmeticTerm(const ir::Expr &expr);
  Term helperCall(const std::string &function, const std::vector<ir::ExprPtr> &arguments,
                  const char *header = "cu2asc/scalar.h");
  Term retyped(const ir::ExprPtr &address, ir::Type pointee);
  Term elementTerm(const ir::ExprPtr &address, ir::Type type);
  /// The address as a base and an index in elements of the base's pointee; the index is null if there is none.
  std::pair<Term, ir::ExprPtr> splitAddress(const ir::ExprPtr &address, std::optional<ir::Type> wanted);

  std::set<std::string> &headers_;
  std::string launch_;
  bool loadsDirectly_ = false, storesDirectly_ = false;
  llvm::DenseMap<const ir::Variable *, std::string> spellings_;
};

} // namespace cu2asc::emit
