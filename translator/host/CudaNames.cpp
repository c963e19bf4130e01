#include "translator/host/CudaNames.h"

#include "translator/frontend/Places.h"

namespace cu2asc::host {
namespace {

using namespace clang;

template <class Attribute> bool hasWritten(const Decl &declaration) {
  return llvm::any_of(declaration.specific_attrs<Attribute>(), [](const Attr *found) { return !found->isImplicit(); });
}

/// Takes in what Clang leaves out of a declaration's range: `[[attributes]]`, `friend`, and macros that give nothing.
unsigned widenBackwards(const Tokens &tokens, unsigned begin) {
  size_t index = tokens.indexAt(begin);
  while (index > 0 && tokens[index - 1].directive < 0) {
    const SourceToken &before = tokens[index - 1];
    if (before.text == "]" && tokens[index - 2].text == "]" && tokens.partner(index - 1))
      index = *tokens.partner(index - 1);
    else if (before.text == "friend" || (before.text.starts_with("__") && before.text.ends_with("__")))
      --index;
    else
      break;
  }
  return tokens[index].offset;
}

/// For an expression in a template, of which Clang itself will say only that it might.
bool mayHaveEffects(const Stmt &expression) {
  const auto *unary = dyn_cast<UnaryOperator>(&expression);
  const auto *binary = dyn_cast<BinaryOperator>(&expression);
  return isa<CallExpr, CXXNewExpr, StmtExpr>(expression) || (unary && unary->isIncrementDecrementOp()) ||
         (binary && binary->isAssignmentOp()) ||
         llvm::any_of(expression.children(), [](const Stmt *child) { return child && mayHaveEffects(*child); });
}

} // namespace

Space spaceOf(const FunctionDecl &function) {
  if (function.hasAttr<CUDAGlobalAttr>()) return Space::Kernel;
  return hasWritten<CUDADeviceAttr>(function) && !hasWritten<CUDAHostAttr>(function) ? Space::Device : Space::Host;
}

bool isManaged(const Decl &declaration) {
  return llvm::any_of(declaration.specific_attrs<AnnotateAttr>(),
                      [](const AnnotateAttr *mark) { return mark->getAnnotation() == "cu2asc_managed"; });
}

bool isCudasOwn(const NamedDecl &declaration) {
  if (!declaration.getIdentifier() || !isInOurCudaHeaders(declaration) || declaration.isInStdNamespace()) return false;
  // The C library declares some of CUDA's intrinsics, such as `__expf`, and defines none.
  if (declaration.getName().starts_with("__builtin_")) return false; // Declared where it is first used.
  if (declaration.getName().starts_with("__")) return !declaration.getName().starts_with("__assert");
  const ASTContext &context = declaration.getASTContext();
  for (const NamedDecl *other : declaration.getDeclContext()->getRedeclContext()->lookup(declaration.getDeclName()))
    for (const Decl *redeclared : other->redecls())
      if (!isInOurCudaHeaders(*redeclared) && context.getSourceManager().isInSystemHeader(redeclared->getLocation()))
        return false;
  return true;
}

bool isPure(const Expr &expression, const ASTContext &context) {
  if (expression.isInstantiationDependent()) return !mayHaveEffects(expression);
  if (!expression.HasSideEffects(context)) return true;
  const Expr *bare = expression.IgnoreParenCasts();
  if (const auto *call = dyn_cast<CXXMemberCallExpr>(bare)) {
    const CXXMethodDecl *method = call->getMethodDecl();
    return method && method->isConst() && method->getParent()->isInStdNamespace() && call->getNumArgs() == 0 &&
           llvm::is_contained({"size", "length", "get", "data"}, method->getNameAsString()) &&
           isPure(*call->getImplicitObjectArgument(), context);
  }
  const auto *binary = dyn_cast<BinaryOperator>(bare);
  return binary && !binary->isAssignmentOp() && isPure(*binary->getLHS(), context) &&
         isPure(*binary->getRHS(), context);
}

const FunctionDecl *namedKernel(const Expr &expression) {
  const auto asKernel = [](const Decl *declaration) {
    const FunctionDecl *function = declaration->getAsFunction();
    return function && spaceOf(*function) == Space::Kernel ? function : nullptr;
  };
  if (const auto *reference = dyn_cast<DeclRefExpr>(&expression)) return asKernel(reference->getDecl());
  if (const auto *lookup = dyn_cast<UnresolvedLookupExpr>(&expression))
    for (const NamedDecl *candidate : lookup->decls())
      if (const FunctionDecl *kernel = asKernel(candidate->getUnderlyingDecl())) return kernel;
  return nullptr;
}

std::string explicitCaptures(const LambdaExpr &lambda, const SourceManager &manager, const Sources &sources) {
  std::vector<std::string> captures;
  for (const LambdaCapture &capture : lambda.captures()) {
    if (!capture.capturesVariable()) {
      captures.emplace_back(capture.getCaptureKind() == LCK_StarThis ? "*this" : "this");
      continue;
    }
    const auto *variable = dyn_cast<VarDecl>(capture.getCapturedVar());
    std::string text = capture.getCapturedVar()->getNameAsString();
    if (variable && lambda.isInitCapture(&capture)) {
      if (const Span written = sources.spelled(manager, variable->getSourceRange()))
        text = written.file->tokens.text(written.range);
    } else if (const auto *parameter = dyn_cast_or_null<ParmVarDecl>(variable)) {
      const auto isPack = [&](const ParmVarDecl *written) {
        return written->isParameterPack() && written->getName() == text;
      };
      const auto *owner = dyn_cast<FunctionDecl>(parameter->getDeclContext());
      if (owner && llvm::any_of(patternOf(*owner).parameters(), isPack)) text += "...";
    }
    if (capture.getCaptureKind() == LCK_ByRef) text.insert(0, "&");
    if (!llvm::is_contained(captures, text)) captures.push_back(text);
  }
  return llvm::join(captures, ", ");
}

Function describeFunction(const FunctionDecl &function, const Sources &sources) {
  const SourceManager &manager = function.getASTContext().getSourceManager();
  Function described{.declaration = &function, .whole = sources.expanded(manager, wholeRangeOf(function))};
  if (!described.whole) return described;
  const Tokens &tokens = described.whole.file->tokens;
  described.whole.range.begin = widenBackwards(tokens, described.whole.range.begin);

  std::vector<SourceLocation> anchors;
  if (const FunctionTypeLoc type = function.getFunctionTypeLoc()) anchors.push_back(type.getLParenLoc());
  const Stmt *body = function.doesThisDeclarationHaveABody() && !function.isDefaulted() ? function.getBody() : nullptr;
  if (body) {
    anchors.insert(anchors.end(), {body->getBeginLoc(), body->getEndLoc()});
    described.body = sources.expanded(manager, body->getSourceRange());
  }
  for (const SourceLocation anchor : anchors)
    if (anchor.isMacroID()) described.macroUse = sources.expanded(manager, SourceRange(anchor));
  const auto *constructor = dyn_cast<CXXConstructorDecl>(&function);
  if (constructor && described.body && !described.macroUse) {
    for (const CXXCtorInitializer *initializer : constructor->inits()) {
      const Spot start =
          initializer->isWritten() ? sources.expanded(manager, initializer->getSourceLocation()) : Spot();
      size_t colon = start ? start.tokenIndex() : 0;
      while (colon > 0 && tokens[colon].text != ":") --colon;
      if (colon > 0) described.body.range.begin = std::min(described.body.range.begin, tokens[colon].offset);
    }
  }
  return described;
}

bool isInDroppedTorchHeader(const Decl &declaration) {
  const SourceManager &manager = declaration.getASTContext().getSourceManager();
  const SourceLocation location = manager.getExpansionLoc(declaration.getLocation());
  const llvm::StringRef file = manager.getFilename(location);
  return file.ends_with(".cuh") && file.contains("/ATen/") && !file.contains("/ATen/cuda/detail/") &&
         manager.isInSystemHeader(location) && !isInOurCudaHeaders(declaration);
}

} // namespace cu2asc::host
