// A clang-tidy plug-in that keeps the checks out of system headers. Their findings are dropped anyway, and walking
// Clang's own headers for every file would take most of CI's time.
#include <clang-tidy/ClangTidyCheck.h>
#include <clang-tidy/ClangTidyModule.h>
#include <clang-tidy/ClangTidyModuleRegistry.h>

namespace {

using namespace clang;

class OwnCodeOnly : public tidy::ClangTidyCheck {
public:
  using ClangTidyCheck::ClangTidyCheck;

  // The unit is matched before anything in it is visited.
  void registerMatchers(ast_matchers::MatchFinder *finder) override {
    finder->addMatcher(ast_matchers::translationUnitDecl(), this);
  }

  void check(const ast_matchers::MatchFinder::MatchResult &result) override {
    std::vector<Decl *> own;
    for (Decl *decl : result.Context->getTranslationUnitDecl()->noload_decls())
      if (decl->getLocation().isValid() && !result.SourceManager->isInSystemHeader(decl->getLocation()))
        own.push_back(decl);
    result.Context->setTraversalScope(own);
  }
};

struct Module : tidy::ClangTidyModule {
  void addCheckFactories(tidy::ClangTidyCheckFactories &factories) override {
    factories.registerCheck<OwnCodeOnly>("cu2asc-own-code-only");
  }
};

const tidy::ClangTidyModuleRegistry::Add<Module> kRegistration("cu2asc", "Keeps checks out of system headers.");

} // namespace
