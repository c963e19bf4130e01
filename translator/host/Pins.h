/// Device code is generated for one value of each macro, `#if`, constant and layout that it depends on. Pins stop a
/// build in which one has changed, since the host would then disagree with the kernels.
///
///   #define TILE 16 ... a[TILE]  =>  CU2ASC_PIN_MACRO(TILE, 16);
#pragma once

#include "translator/host/Context.h"

namespace cu2asc::host {

class Pins {
public:
  explicit Pins(Context &context) : context_(context) { findRivals(); }

  /// Pins what the functions depend on, and so on through the types and constants that they use.
  void add(const Function &kernel, const std::vector<const clang::FunctionDecl *> &reached);
  /// Differs between two units in which one kernel means different things.
  std::string fingerprint(const clang::FunctionDecl &kernel);
  void write();

  /// Each pin goes before the first declaration that depends on it.
  using List = std::set<std::pair<Spot, std::string>>;
  /// A unit's uses of the user's macros, by place.
  using MacroUses = std::multimap<Spot, const PreprocessorLog::Expansion *>;

private:
  List collect(Spot kernel, std::vector<const clang::Decl *> roots);

  void findRivals();

  Context &context_;
  /// By name, the conditionals with an inactive branch that would define a macro, overload or specialisation of it.
  std::multimap<std::string_view, std::pair<SourceFile *, const Conditional *>> rivals_;
  List pins_;
  std::map<const Unit *, MacroUses> macroUses_;
};

} // namespace cu2asc::host
