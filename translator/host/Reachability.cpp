#include "translator/host/Reachability.h"

#include "translator/host/CudaNames.h"

namespace cu2asc::host {
namespace {

using clang::Decl;
using clang::FunctionDecl;

/// Sets the flag on every declaration of each function that the roots lead to. Kernels lead nowhere.
void spread(std::vector<const Decl *> pending, bool Function::*flag, Facts &facts, const Sources &sources) {
  llvm::DenseSet<const Decl *> seen;
  while (!pending.empty()) {
    const Decl *next = pending.back();
    pending.pop_back();
    if (!seen.insert(next).second) continue;
    if (const auto *function = llvm::dyn_cast_or_null<FunctionDecl>(next)) {
      for (const FunctionDecl *written : patternOf(*function).redecls())
        if (Function *entry = facts.find(sources, *written)) entry->*flag = true;
      if (!function->isDefined())
        if (const auto found = facts.hostDefinitions.find(linkName(*function)); found != facts.hostDefinitions.end())
          pending.push_back(found->second->getCanonicalDecl());
      if (spaceOf(*function) == Space::Kernel) continue;
      if (spaceOf(*function) == Space::Device && !function->isConstexpr() &&
          !llvm::isa<clang::CXXConstructorDecl>(function))
        continue;
    }
    if (const auto edges = facts.hostUses.find(next); edges != facts.hostUses.end())
      llvm::append_range(pending, edges->second);
  }
}

/// A class keeps these, so that it stays as easy to construct and has the same layout.
bool shapesItsClass(const FunctionDecl &function) {
  const auto *constructor = llvm::dyn_cast<clang::CXXConstructorDecl>(&function);
  return function.isDefaulted() || function.isDeleted() || (constructor && constructor->isDefaultConstructor());
}

} // namespace

void markReachable(Facts &facts, const Sources &sources) {
  llvm::DenseSet<const Decl *> named;
  bool hasMain = false;
  for (const auto &[user, used] : facts.hostUses) {
    named.insert(used.begin(), used.end());
    hasMain |= llvm::isa_and_nonnull<FunctionDecl>(user) && user->getAsFunction()->isMain();
  }
  const bool findsKernelsByName = facts.cudaNames.contains("cuModuleGetFunction");

  std::vector<const Decl *> entries, staying;
  for (const Decl *declaration : llvm::make_first_range(facts.hostUses)) {
    const auto *function = llvm::dyn_cast_or_null<FunctionDecl>(declaration);
    if (!function) {
      staying.push_back(declaration);
      if (llvm::isa_and_nonnull<clang::VarDecl>(declaration) && !declaration->hasAttr<clang::CUDADeviceAttr>())
        entries.push_back(declaration);
      continue;
    }
    const Function *entry = facts.find(sources, *function);
    const Space space = entry ? entry->space : spaceOf(*function);
    if (space == Space::Device ? shapesItsClass(*function) : !function->isTemplateInstantiation())
      staying.push_back(function);
    if (space == Space::Device || function->isDependentContext()) continue;
    const FunctionDecl &last = *function->getMostRecentDecl();
    const bool isExported = last.isExternallyVisible() &&
                            (space == Space::Kernel || !(last.isInlined() || last.hasAttr<clang::CUDADeviceAttr>()));
    // Only a template of the standard library, or code that the compiler writes, can be using it.
    const bool isUsedUnseen = last.isUsed() && !named.contains(function) &&
                              (space == Space::Kernel || !last.hasAttr<clang::CUDADeviceAttr>());
    if (function->isMain() || isUsedUnseen ||
        (isExported && (!hasMain || (findsKernelsByName && space == Space::Kernel))))
      entries.push_back(function);
  }
  spread(entries, &Function::isLive, facts, sources);
  spread(staying, &Function::isNeeded, facts, sources);
}

} // namespace cu2asc::host
