#include "translator/host/Facts.h"

#include <clang/Index/USRGeneration.h>

namespace cu2asc::host {

Function *Facts::find(const Sources &sources, const clang::FunctionDecl &function) {
  const clang::SourceManager &manager = function.getASTContext().getSourceManager();
  const clang::SourceLocation name = patternOf(function).getLocation();
  const auto found = functions.find({sources.expanded(manager, name), sources.spelled(manager, name)});
  return found == functions.end() ? nullptr : &found->second;
}

std::string linkName(const clang::FunctionDecl &function) {
  llvm::SmallString<128> name;
  clang::index::generateUSRForDecl(&function, name);
  return name.str().str();
}

const clang::FunctionDecl &patternOf(const clang::FunctionDecl &function) {
  const clang::FunctionDecl *pattern =
      function.isTemplateInstantiation() ? function.getTemplateInstantiationPattern() : nullptr;
  return pattern ? *pattern : function;
}

clang::SourceRange wholeRangeOf(const clang::Decl &declaration) {
  const clang::SourceManager &manager = declaration.getASTContext().getSourceManager();
  clang::SourceRange range = declaration.getSourceRange();
  const auto widen = [&](clang::SourceLocation begin) {
    if (begin.isValid() && manager.isBeforeInTranslationUnit(begin, range.getBegin())) range.setBegin(begin);
  };
  if (const clang::TemplateDecl *head = declaration.getDescribedTemplate()) widen(head->getBeginLoc());
  if (const auto *linkage = llvm::dyn_cast<clang::LinkageSpecDecl>(declaration.getLexicalDeclContext()))
    if (!linkage->hasBraces()) widen(linkage->getBeginLoc());
  return range;
}

} // namespace cu2asc::host
