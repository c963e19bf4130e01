/// What the ASTs say about the user's files. Edits are made on tokens, so that they reach macros and inactive
/// branches too; these facts decide wherever tokens alone cannot.
#pragma once

#include "translator/host/BlockShapes.h"
#include "translator/host/Rules.h"
#include "translator/host/Sources.h"

#include <clang/AST/Decl.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>

namespace cu2asc::host {

/// One translation unit under one set of macros.
struct Unit {
  std::filesystem::path source;
  /// A macro that this parse defined in order to read inactive branches; empty for the program as it is built.
  std::string assumedMacro;
  ParsedUnit parse;                    ///< The device side, for a CUDA file.
  std::optional<ParsedUnit> hostParse; ///< Made only where `__CUDA_ARCH__` can make it differ.

  const ParsedUnit &hostView() const { return hostParse ? *hostParse : parse; }
};

/// A use of something of CUDA's that host code cannot have.
struct Obstacle {
  SourcePlace place;
  std::string name;
  bool isPasted = false; ///< The name has a rule, but `##` made it.
};

enum class Space { Host, Device, Kernel };

/// A function's declaration or definition as written, however many units and instantiations share it.
struct Function {
  const clang::FunctionDecl *declaration = nullptr;
  const Unit *unit = nullptr;
  Space space = Space::Host; ///< `Host` includes `__host__ __device__`.
  Span whole;                ///< With its template head and `extern "C"`.
  Span body;                 ///< With its member initialisers. False for a declaration.
  /// The use of a macro that writes its parameters or its body, which keeps them from being edited.
  std::optional<Span> macroUse;
  std::vector<Obstacle> obstacles;
  std::vector<const clang::FunctionDecl *> deviceSide; ///< A kernel's definition in each unit that has it.
  std::vector<const clang::FunctionDecl *> hostSide;   ///< The same, as host code sees it.
  bool isOnHostSide = false;
  bool isLive = false;   ///< The host can reach it.
  bool isNeeded = false; ///< Code that stays in the output names it.
};

/// A lambda that host code writes for a kernel.
struct DeviceLambda {
  Span span;
  SourcePlace place;
  bool runsOnHost = false;
  bool isInMacro = false;
  std::set<std::string> captureLists; ///< Explicit, in the closure's order. Instantiations may disagree.
};

struct UntranslatedType {
  Span span;
  std::string name;
  std::int64_t size = 1, alignment = 1;
};

struct CallSite {
  std::vector<bool> isPure; ///< For each argument, whether evaluating it twice is harmless.
  bool isStatement = false; ///< It stands alone between braces.
};

using Uses = llvm::MapVector<const clang::Decl *, llvm::SetVector<const clang::Decl *>>;

struct Facts {
  /// By where a macro was used, if one was, and where the name is written.
  std::map<std::pair<Spot, Spot>, Function> functions;
  /// What each function, type and non-local variable refers to, as canonical declarations.
  Uses hostUses, deviceUses;
  std::map<std::string, const clang::FunctionDecl *> hostDefinitions, deviceDefinitions; ///< By `linkName`.

  std::set<std::string, std::less<>> userNames; ///< Declared or defined anywhere in the user's files.
  std::map<std::string, Spot> globalNames;      ///< Those that the output would declare outside any named scope.
  std::set<std::string, std::less<>> cudaNames; ///< That host code refers to, in any branch.
  std::set<std::string, std::less<>> kernelNames, managedNames;
  std::set<Spot> cudaReferences;        ///< Tokens that are known to name something of CUDA's.
  std::map<Spot, CallSite> calls;       ///< By the function's name.
  std::vector<Obstacle> looseObstacles; ///< Outside any function's body.

  std::map<Spot, Span> cudaDeclarations; ///< Aliases of CUDA's namespaces and of what is in them.
  std::map<Spot, UntranslatedType> untranslatedTypes;
  std::map<Spot, DeviceLambda> deviceLambdas;
  std::map<Spot, Span> managedUses;
  std::map<Spot, Span> kernelValues; ///< Kernels named other than to launch them.
  std::set<Spot> kernelParameterLists;
  std::set<Spot> directLaunches, indirectLaunches;                     ///< By their `<<<`.
  std::map<Spot, std::vector<const clang::VarDecl *>> deviceVariables; ///< By where their declaration ends.
  std::map<Spot, Span> macroUsesToExpand;
  BlockShapes blockShapes;

  /// The entry for a function, or for the template that it instantiates; null if it is not the user's.
  Function *find(const Sources &sources, const clang::FunctionDecl &function);
};

/// Adds what one parse shows. Call it for CUDA units before plain ones.
void collectFacts(const Unit &unit, const ParsedUnit &parse, const Sources &sources, const Rules &rules,
                  std::string_view target, Facts &facts);

/// The same in every unit that declares the function.
std::string linkName(const clang::FunctionDecl &function);

/// The declaration as written that the function comes from.
const clang::FunctionDecl &patternOf(const clang::FunctionDecl &function);

/// With the template head and a braceless `extern "C"`.
clang::SourceRange wholeRangeOf(const clang::Decl &declaration);

} // namespace cu2asc::host
