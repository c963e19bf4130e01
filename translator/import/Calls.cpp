// Inlining. A callee can hide a barrier or take pointers to any memory, so no call is left.
#include "translator/frontend/Places.h"
#include "translator/import/Importer.h"

#include <clang/AST/ASTLambda.h>
#include <clang/AST/RecordLayout.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/Support/SaveAndRestore.h>

namespace cu2asc::import {
namespace {

using namespace clang;

constexpr unsigned kMaxCallDepth = 100;

/// Where a scalar or reference result is kept, as the caller sees it.
ExprPtr resultIn(const ExprPtr &slot, QualType type, const ASTContext &context) {
  const auto scalar = scalarType(type, context);
  return scalar ? ir::load(*scalar, slot) : slot;
}

} // namespace

const FunctionDecl *Importer::definitionOf(const FunctionDecl &function) const {
  // What a lambda converts to has only an empty body.
  if (const auto *method = dyn_cast<CXXMethodDecl>(&function); method && method->isLambdaStaticInvoker()) {
    CXXMethodDecl *callOperator = method->getParent()->getLambdaCallOperator();
    FunctionTemplateDecl *generic = callOperator->getDescribedFunctionTemplate();
    void *unused = nullptr;
    return generic ? generic->findSpecialization(method->getTemplateSpecializationArgs()->asArray(), unused)
                   : callOperator;
  }
  const FunctionDecl *definition = nullptr;
  if (function.hasBody(definition)) return definition;
  return source_.findDefinition ? source_.findDefinition(function) : nullptr;
}

ExprPtr Importer::call(const CallExpr &expr, ExprPtr destination) {
  const FunctionDecl *callee = expr.getDirectCallee();
  if (callee && callee->isConstexpr() && expr.isPRValue() && !callee->hasBody())
    if (ExprPtr folded = foldedValue(&expr)) return folded;
  if (isa<CXXPseudoDestructorExpr>(stripped(expr.getCallee()))) return nullptr;
  if (isa<CUDAKernelCallExpr>(expr)) refuse("device-launch", expr.getExprLoc(), "a kernel cannot launch another here");
  const QualType type = expr.getCallReturnType(context());
  const auto slot = [&](const std::string &name) {
    return destination || type->isVoidType() ? destination : allocate(name, type, true);
  };
  if (!callee) return resultIn(callThroughPointer(expr, slot("result")), type, context());
  if (ExprPtr result = primitive(expr, *callee)) return result;

  const auto *method = dyn_cast<CXXMethodDecl>(callee);
  llvm::ArrayRef<const Expr *> arguments(expr.getArgs(), expr.getNumArgs());
  const Expr *object = nullptr;
  if (const auto *memberCall = dyn_cast<CXXMemberCallExpr>(&expr)) object = memberCall->getImplicitObjectArgument();
  if (method && isa<CXXOperatorCallExpr>(expr)) {
    object = arguments.front();
    arguments = arguments.drop_front();
  }

  if (method && method->isVirtual()) refuseConstruct(&expr, "a virtual call");
  const auto objectPlace = [&] { return object->getType()->isPointerType() ? Place{value(object)} : place(object); };
  if (method && method->isTrivial() && (method->isCopyAssignmentOperator() || method->isMoveAssignmentOperator())) {
    Place from = place(arguments[0]);
    from.address = pin(from.address, "from");
    Place to = objectPlace();
    to.address = pin(to.address, "to");
    copy(to, from, method->getFunctionObjectParameterType());
    return to.address;
  }
  if (isa<CXXDestructorDecl>(callee))
    return destroy(pin(objectPlace().address, "self"), method->getFunctionObjectParameterType()), nullptr;

  const FunctionDecl *definition = definitionOf(*callee);
  if (!definition)
    refuse("device-function", expr.getExprLoc(), "'" + callee->getNameAsString() + "' has no device definition");
  // Folding also covers constexpr recursion, which cannot be inlined.
  if (ExprPtr folded = definition->isConstexpr() && expr.isPRValue() ? foldedValue(&expr) : nullptr) {
    reached_.insert(definition);
    return folded;
  }
  const ExprPtr self = object ? pin(objectPlace().address, "self") : nullptr;
  const bool hasUsersName = callee->getIdentifier() && !isInOurCudaHeaders(*callee);
  const ExprPtr result = slot(hasUsersName ? callee->getNameAsString() + "_result" : "t");
  inlineCall(*definition, self, arguments, result, expr.getExprLoc());
  return resultIn(result, type, context());
}

/// Tries each function of the right type whose address the kernel has taken.
ExprPtr Importer::callThroughPointer(const CallExpr &expr, const ExprPtr &destination) {
  const Expr *callee = expr.getCallee();
  if (!callee->getType()->isFunctionPointerType()) refuseConstruct(&expr, "a call through a member pointer");
  const ExprPtr pointer = pin(value(callee), "function");
  ir::Block dispatch = capture([&] { emitFailure("call through an unknown function pointer"); });
  bool found = false;
  for (std::size_t i = 0, count = pointedTo_.size(); i < count; ++i) {
    const FunctionDecl *definition = definitionOf(*pointedTo_[i]);
    if (!definition || &pointedTo_[i]->getASTContext() != &context() || definition == frame_->function ||
        !context().hasSameFunctionTypeIgnoringExceptionSpec(pointedTo_[i]->getType(),
                                                            callee->getType()->getPointeeType()))
      continue;
    found = true;
    ir::Block body = capture(
        [&] { inlineCall(*definition, nullptr, {expr.getArgs(), expr.getNumArgs()}, destination, expr.getExprLoc()); });
    const ExprPtr matches = ir::binary(Op::Eq, pointer, static_cast<std::int64_t>(i + 1));
    dispatch = capture([&] { emit(ir::branch(matches, std::move(body), std::move(dispatch))); });
  }
  if (!found) refuse("function-pointer", expr.getExprLoc(), "the kernel does not show which function this calls");
  ir::append(*block_, std::move(dispatch));
  return destination;
}

void Importer::inlineCall(const FunctionDecl &definition, ExprPtr self, llvm::ArrayRef<const Expr *> arguments,
                          ExprPtr result, SourceLocation site) {
  const std::string name = "'" + definition.getNameAsString() + "'";
  for (const Frame *active = frame_; active; active = active->caller)
    if (active->function == &definition) refuse("device-recursion", site, name + " calls itself");
  if (frame_->depth >= kMaxCallDepth)
    refuse("kernel-too-large", site, "calls nest over " + std::to_string(kMaxCallDepth) + " deep at " + name);
  if (definition.isVariadic())
    refuse("device-construct", site, "the C-style variadic function " + name + " cannot be translated");
  reached_.insert(&definition);

  const SourceManager &sources = definition.getASTContext().getSourceManager();
  Frame frame{.function = &definition,
              .caller = frame_,
              .depth = frame_->depth + 1,
              .isUsers = !isInOurCudaHeaders(definition) && !sources.isInSystemHeader(definition.getLocation()) &&
                         !definition.isImplicit() && !isInOurLibraries(definition),
              .self = std::move(self),
              .result = std::move(result),
              .returnLabel = label("returned")};
  for (const auto [parameter, argument] : llvm::zip(definition.parameters(), arguments)) {
    const std::string parameterName = parameter->getName().empty() ? "t" : parameter->getName().ltrim('_').str();
    if (parameter->getType()->isReferenceType()) {
      frame.addresses[parameter] = pin(place(argument).address, parameterName);
      continue;
    }
    const QualType type = argument->getType().getUnqualifiedType(); // The parameter's own may be from another parse.
    const ExprPtr address = frame.addresses[parameter] = allocate(parameterName, type, true);
    initialize({address}, type, argument);
    beginLifetime(frame_->temporaries, address, type);
  }
  const llvm::SaveAndRestore inside(frame_, &frame);
  if (isLambdaCallOperator(&definition)) bindCaptures(cast<CXXMethodDecl>(definition));
  if (const auto *constructor = dyn_cast<CXXConstructorDecl>(&definition)) initializeMembers(*constructor);
  ir::Block body = capture([&] { emitLabeled(frame.returnLabel, capture([&] { statement(definition.getBody()); })); });
  if (!frame.callsAgain) return ir::append(*block_, std::move(body));
  body.insert(body.begin(), ir::assign(frame.callsAgain, ir::boolean(false)));
  emit(ir::assign(frame.callsAgain, ir::boolean(true)));
  emit(ir::loop(ir::read(frame.callsAgain), std::move(body)));
}

void Importer::bindCaptures(const CXXMethodDecl &callOperator) {
  llvm::DenseMap<const ValueDecl *, FieldDecl *> fields;
  FieldDecl *selfField = nullptr;
  callOperator.getParent()->getCaptureFields(fields, selfField);
  const auto addressIn = [&](const FieldDecl &field, bool holdsAddress) {
    const ExprPtr address = fieldPlace(frame_->self, field).address;
    return holdsAddress ? ir::load(Type::Pointer, address) : address;
  };
  for (const auto &[variable, field] : fields)
    frame_->addresses[variable] = addressIn(*field, field->getType()->isReferenceType());
  if (selfField) frame_->self = addressIn(*selfField, selfField->getType()->isPointerType());
}

void Importer::initializeMembers(const CXXConstructorDecl &constructor) {
  const ASTRecordLayout &layout = context().getASTRecordLayout(constructor.getParent());
  for (const CXXCtorInitializer *initializer : constructor.inits()) {
    Place part{frame_->self};
    QualType type = constructor.getFunctionObjectParameterType();
    if (initializer->isBaseInitializer()) {
      type = QualType(initializer->getBaseClass(), 0);
      part.address = ir::offset(part.address, layout.getBaseClassOffset(type->getAsCXXRecordDecl()).getQuantity());
    } else if (initializer->isAnyMemberInitializer()) {
      type = initializer->getAnyMember()->getType();
      if (const IndirectFieldDecl *indirect = initializer->getIndirectMember())
        for (const NamedDecl *outer : indirect->chain().drop_back())
          part = fieldPlace(part.address, *cast<FieldDecl>(outer));
      part = fieldPlace(part.address, *initializer->getAnyMember());
    }
    inScope(frame_->temporaries, [&] { initialize(part, type, initializer->getInit()); });
  }
}

} // namespace cu2asc::import
