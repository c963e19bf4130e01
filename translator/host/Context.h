/// What the steps of host translation share, and the steps themselves. `editProgram` lists them in order.
#pragma once

#include "common/Report.h"
#include "translator/host/EditProgram.h"
#include "translator/host/Facts.h"
#include "translator/kernel/TranslateKernel.h"

namespace cu2asc::host {

struct Context {
  const Program &program;
  const Rules &rules;
  const KernelOptions &options;
  const std::deque<Unit> &units;
  Sources &sources;
  Facts &facts;
  Report &report;
  const EditOptions &editing;
  std::vector<Override> overrides;

  /// The unit that holds a declaration from any of its parses.
  const Unit &unitOf(const clang::Decl &declaration) const;
  /// Adds an error, and a line that stops a build of the file, for a user who keeps going.
  void refuse(const std::string &id, Spot where, const std::string &message);
};

/// Replaces each kernel by its device code and a launcher.
void replaceKernels(Context &context);

/// Removes device functions, and gives a stub to each function that stays and cannot run on the host.
void settleFunctions(Context &context);

/// Edits device variables and lambdas, aliases of CUDA's namespaces, and types that have no translation.
void editDeclarations(Context &context);

/// Turns launches into calls of launchers, and adapts kernels' declarations and addresses.
void rewriteLaunches(Context &context);

/// Makes a PyTorch extension name the NPU where it named CUDA.
void retargetTorch(Context &context);

/// Applies the rules to every CUDA name, in macros and inactive branches too.
void rewriteNames(Context &context);

/// Warns of each inactive branch that holds something untranslated, and stops a build that would take it.
void guardInactiveBranches(Context &context);

/// Replaces CUDA's headers by the support headers that the edits need.
void rewriteIncludes(Context &context);

/// The uses of macros that write something which has to change. They are expanded in the text, and the program is
/// parsed again, before any step runs.
std::vector<Span> macroUsesInTheWay(const Facts &facts);

// What several steps use.

/// Puts the launch first in the parameter list that opens at the spot, unless that is done.
void addLaunchParameter(Spot list, const std::string &name);

/// The text with each CUDA name replaced. Adds the headers that this needs.
std::string renameIn(const std::string &text, const Context &context, std::set<std::string> &headers);

/// The `#define`, `#undef` and `#if` lines of a range that is about to go, if the rest of the file depends on them.
std::string survivingDirectives(Span span);

/// The code between lines that hide those of the macros that it would otherwise expand.
std::string shielded(const std::string &code, const std::set<std::string> &macros);

/// A C string literal.
std::string quoted(std::string_view text);

} // namespace cu2asc::host
