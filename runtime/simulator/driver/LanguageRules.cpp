#include "runtime/simulator/driver/LanguageRules.h"

#include "runtime/simulator/driver/MemberUses.h"

#include <clang/AST/AST.h>
#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTLambda.h>
#include <clang/AST/Attr.h>
#include <clang/Analysis/Analyses/UninitializedValues.h>
#include <clang/Analysis/AnalysisDeclContext.h>
#include <clang/Basic/Builtins.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/Support/SaveAndRestore.h>
#include <nlohmann/json.hpp>

namespace cu2asc::simulator {
namespace {

using namespace clang;

bool isMarked(const FunctionDecl &function, StringRef prefix) {
  return llvm::any_of(function.getMostRecentDecl()->specific_attrs<AnnotateAttr>(),
                      [&](const AnnotateAttr *mark) { return mark->getAnnotation().starts_with(prefix); });
}

bool isKernel(const FunctionDecl &function) { return isMarked(function, "cu2asc.kernel"); }
bool isDouble(QualType type) {
  return type->isSpecificBuiltinType(BuiltinType::Double) || type->isSpecificBuiltinType(BuiltinType::LongDouble);
}
bool isNarrowFloat(QualType type) { return type->isFloat16Type() || type->isBFloat16Type(); }

/// What runs a function.
enum class Unit { Scalar, Threads, Registers };

class LanguageChecker : public ASTConsumer {
public:
  LanguageChecker(InstrumentOptions &options, Diagnostics &diagnostics, std::vector<std::string> &plainKernels)
      : options_(options), diagnostics_(diagnostics), plainKernels_(plainKernels),
        unit_(options.isPureSimt ? Unit::Threads : Unit::Scalar) {}

  bool HandleTopLevelDecl(DeclGroupRef group) override {
    for (const Decl *declaration : group) collectKernels(*declaration);
    return true;
  }

  void HandleTranslationUnit(ASTContext &context) override {
    if (context.getDiagnostics().hasErrorOccurred()) return;
    context_ = &context;
    for (const FunctionDecl *kernel : kernels_) {
      checkSignature(*kernel);
      for (const ParmVarDecl *parameter : kernel->parameters()) members_.trust(parameter->getType());
      checkFunction(*kernel);
      if (!kernel->isTemplateInstantiation()) plainKernels_.push_back(kernel->getQualifiedNameAsString());
    }
    options_.unsetReads = members_.unsetReads(context.getSourceManager());
  }

private:
  void collectKernels(const Decl &declaration) {
    if (const auto *function = dyn_cast<FunctionDecl>(&declaration)) {
      if (function->doesThisDeclarationHaveABody() && !function->isDependentContext() && isKernel(*function))
        kernels_.insert(function);
    } else if (isa<NamespaceDecl, LinkageSpecDecl>(declaration)) {
      for (const Decl *member : cast<DeclContext>(declaration).noload_decls()) collectKernels(*member);
    }
  }

  bool isInApi(SourceLocation place, StringRef part = "") const {
    const SourceManager &sources = context_->getSourceManager();
    return sources.getFilename(sources.getExpansionLoc(place)).starts_with(options_.apiFolder + part.str());
  }

  void reject(SourceLocation place, const Twine &message) {
    const SourceManager &sources = context_->getSourceManager();
    const PresumedLoc where = sources.getPresumedLoc(sources.getFileLoc(place));
    if (where.isValid() && reportedLines_.insert({where.getFilename(), where.getLine()}).second)
      diagnostics_.add("device-language", {where.getFilename(), where.getLine(), where.getColumn()}, message.str());
  }

  void checkSignature(const FunctionDecl &kernel) {
    if (!kernel.getReturnType()->isVoidType()) reject(kernel.getLocation(), "a kernel must return void");
    if (isa<CXXMethodDecl>(kernel)) reject(kernel.getLocation(), "a kernel cannot be a member of a class");
    for (const ParmVarDecl *parameter : kernel.parameters())
      if (parameter->getType()->isReferenceType() || !parameter->getType().isTriviallyCopyableType(*context_))
        reject(parameter->getLocation(), "a kernel takes only scalars, plain structs and __gm__ pointers, by value");
  }

  void checkFunction(const FunctionDecl &function) {
    if (!checked_.insert({&function, unit_}).second) return;
    running_.insert(&function);
    if (const auto *constructor = dyn_cast<CXXConstructorDecl>(&function)) {
      for (const CXXCtorInitializer *initializer : constructor->inits()) {
        if (!constructor->isCopyOrMoveConstructor() || !constructor->isDefaulted())
          members_.noteAssigned(initializer->getAnyMember());
        walk(initializer->getInit());
      }
    }
    walk(function.getBody());
    checkInitialization(function);
    running_.erase(&function);
  }

  /// Reports a variable that has no value on any path to its use.
  void checkInitialization(const FunctionDecl &function) {
    struct Handler : UninitVariablesHandler {
      void handleUseOfUninitVariable(const VarDecl *variable, const UninitUse &use) override {
        if (use.getKind() == UninitUse::Always && variable->getType()->isScalarType())
          uses.emplace_back(variable, use.getUser());
      }
      std::vector<std::pair<const VarDecl *, const Expr *>> uses;
    } handler;
    AnalysisDeclContext analysis(nullptr, &function);
    analysis.getCFGBuildOptions().setAllAlwaysAdd();
    UninitVariablesAnalysisStats statistics{};
    if (const CFG *graph = analysis.getCFG())
      runUninitializedVariablesAnalysis(function, *graph, analysis, handler, statistics);
    for (const auto &[variable, use] : handler.uses)
      reject(use->getExprLoc(), "'" + variable->getName() + "' is read before it is given a value");
  }

  /// A constant is folded before the device's compiler objects to how it was computed.
  bool isConstant(const Expr &expression) const {
    return !expression.isValueDependent() && expression.isEvaluatable(*context_);
  }

  void rejectUnlessConstant(const Expr &expression, const Twine &message) {
    if (!isConstant(expression)) reject(expression.getExprLoc(), message);
  }

  void walk(const Stmt *statement) {
    if (statement == nullptr) return;
    members_.note(*statement);
    if (isa<ConstantExpr, UnaryExprOrTypeTraitExpr, CXXNoexceptExpr>(statement)) return;
    if (const Expr *radicand = integerUnderRoot(*statement)) return walk(radicand);
    if (const auto *lambda = dyn_cast<LambdaExpr>(statement)) {
      for (const Expr *capture : lambda->capture_inits()) walk(capture);
      return;
    }
    if (const auto *branch = dyn_cast<IfStmt>(statement); branch != nullptr && branch->isConstexpr())
      return walk(branch->getNondiscardedCase(*context_).value_or(nullptr));
    if (const auto *call = dyn_cast<CallExpr>(statement); call != nullptr && isPrintf(*call)) {
      if (qualifierOf(*call) == "std")
        reject(call->getExprLoc(), "'std::printf' is a host function; use AscendC::printf");
      for (const Expr *argument : call->arguments()) walk(argument->IgnoreImpCasts());
      return;
    }
    check(*statement);
    for (const Stmt *child : statement->children()) walk(child);
  }

  /// The namespace that the call is spelled with; empty for `f()` and `::f()`.
  static StringRef qualifierOf(const CallExpr &call) {
    const auto *spelling = dyn_cast<DeclRefExpr>(call.getCallee()->IgnoreParenImpCasts());
    const NamespaceDecl *scope =
        spelling && spelling->hasQualifier() ? spelling->getQualifier()->getAsNamespace() : nullptr;
    return scope != nullptr ? scope->getName() : "";
  }

  /// The integer argument, if this is a call of the library's `sqrt`, which the device answers with an `int64_t`.
  const Expr *integerRadicand(const Expr &expression) const {
    const auto *call = dyn_cast<CallExpr>(expression.IgnoreParens());
    const FunctionDecl *callee = call ? call->getDirectCallee() : nullptr;
    if (callee == nullptr || callee->getIdentifier() == nullptr || callee->getName() != "sqrt" ||
        call->getNumArgs() != 1 || !isDouble(call->getType()) || !qualifierOf(*call).empty())
      return nullptr;
    const Expr *argument = call->getArg(0)->IgnoreImpCasts();
    return argument->getType()->isIntegerType() ? argument : nullptr;
  }

  /// The `n` of `T(sqrt(n))`. Here the root is a whole double, and converting it at once hides the difference.
  const Expr *integerUnderRoot(const Stmt &statement) const {
    const auto *conversion = dyn_cast<CastExpr>(&statement);
    return conversion != nullptr && !isDouble(conversion->getType()) ? integerRadicand(*conversion->getSubExpr())
                                                                     : nullptr;
  }

  static bool isPrintf(const CallExpr &call) {
    const FunctionDecl *callee = call.getDirectCallee();
    return callee != nullptr && callee->getIdentifier() != nullptr && callee->getName() == "printf";
  }

  void check(const Stmt &statement) {
    if (const auto *conversion = dyn_cast<CastExpr>(&statement)) return checkCast(*conversion);
    if (const auto *operation = dyn_cast<BinaryOperator>(&statement)) return checkOperator(*operation);
    if (const auto *element = dyn_cast<ArraySubscriptExpr>(&statement)) return checkSubscript(*element);
    if (const auto *call = dyn_cast<CallExpr>(&statement)) {
      if (call->getDirectCallee() != nullptr)
        checkCall(*call, *call->getDirectCallee());
      else
        members_.trustEverything();
    } else if (const auto *construction = dyn_cast<CXXConstructExpr>(&statement)) {
      checkCall(*construction, *construction->getConstructor());
    } else if (const auto *unary = dyn_cast<UnaryOperator>(&statement)) {
      if (unary->getOpcode() == UO_Minus || unary->isIncrementDecrementOp()) checkArithmetic(*unary, unary->getType());
    } else if (const auto *reference = dyn_cast<DeclRefExpr>(&statement)) {
      if (const auto *variable = dyn_cast<VarDecl>(reference->getDecl()); variable && !reference->isNonOdrUse())
        checkUse(*reference, *variable);
    } else if (isa<CXXNewExpr, CXXDeleteExpr>(statement)) {
      reject(statement.getBeginLoc(), "an AI Core has no heap");
    } else if (isa<CXXThrowExpr, CXXTryStmt, CXXTypeidExpr, CXXDynamicCastExpr>(statement)) {
      reject(statement.getBeginLoc(), "device code has no exceptions or run-time type information");
    }
  }

  void checkArithmetic(const Expr &operation, QualType type) {
    if (isDouble(type))
      rejectUnlessConstant(operation, "an AI Core has no double arithmetic; a literal such as 0.5 needs an f suffix");
    else if (isNarrowFloat(type) && unit_ != Unit::Threads)
      rejectUnlessConstant(operation, "the scalar unit has no half or bfloat16_t arithmetic; convert to float first");
  }

  void checkOperator(const BinaryOperator &operation) {
    if (const auto *compound = dyn_cast<CompoundAssignOperator>(&operation)) {
      checkArithmetic(operation, compound->getComputationResultType());
      checkConversion(operation, operation.getLHS()->getType(), compound->getComputationLHSType());
    } else if (operation.isAdditiveOp() || operation.isMultiplicativeOp() || operation.isComparisonOp()) {
      checkArithmetic(operation, operation.getLHS()->getType());
    }
  }

  void checkConversion(const Expr &conversion, QualType from, QualType to) {
    if (context_->hasSameUnqualifiedType(from, to)) return;
    const auto either = [&](auto test) { return test(from) || test(to); };
    if (either(isDouble))
      rejectUnlessConstant(conversion,
                           "an AI Core cannot convert to or from double; a literal such as 0.5 needs an f suffix");
    else if (unit_ == Unit::Threads)
      return;
    else if (either([](QualType type) { return type->isBFloat16Type(); }))
      rejectUnlessConstant(conversion, "bfloat16_t cannot be cast in device code; use ToFloat or ToBfloat16");
    else if (either([](QualType type) { return type->isUnsignedIntegerType(); }) &&
             either([](QualType type) { return type->isRealFloatingType(); }))
      rejectUnlessConstant(conversion,
                           "an AI Core cannot convert between unsigned and floating types; go through a signed type");
  }

  /// The vendor's twin debugging has one address space, and code under its macro relies on that.
  bool isTwinDebugging() const {
    return context_->Idents.get("__CCE_KT_TEST__").hasMacroDefinition() ||
           context_->Idents.get("ASCENDC_CPU_DEBUG").hasMacroDefinition();
  }

  void checkCast(const CastExpr &conversion) {
    switch (conversion.getCastKind()) {
    case CK_AddressSpaceConversion:
      if (!isa<StringLiteral>(conversion.getSubExpr()->IgnoreParenImpCasts()) && !isTwinDebugging())
        reject(conversion.getExprLoc(), "device code cannot convert a pointer to another address space");
      break;
    case CK_FloatingCast:
    case CK_FloatingToIntegral:
    case CK_IntegralToFloating:
      checkConversion(conversion, conversion.getSubExpr()->getType(), conversion.getType());
      break;
    default: break;
    }
  }

  bool isTableOutOfReach(const VarDecl &variable) const {
    return unit_ == Unit::Threads && !options_.isPureSimt && variable.hasGlobalStorage() &&
           variable.getType()->isArrayType() && !context_->getBaseElementType(variable.getType()).hasAddressSpace();
  }

  void rejectTable(const Expr &use, const VarDecl &table) {
    reject(use.getExprLoc(), "a SIMT function cannot index the global table '" + table.getName() + "'; make it local");
  }

  /// Reading an element of a constant table is no use of the table, as C++ counts.
  void checkSubscript(const ArraySubscriptExpr &element) {
    const auto *table = dyn_cast_or_null<VarDecl>(element.getBase()->getReferencedDeclOfCallee());
    if (table != nullptr && isTableOutOfReach(*table) && !isConstant(*element.getIdx())) rejectTable(element, *table);
  }

  void checkUse(const Expr &use, const VarDecl &variable) {
    if (!variable.hasGlobalStorage() || isInApi(variable.getLocation())) return;
    const QualType type = context_->getBaseElementType(variable.getType());
    if (variable.hasAttr<SectionAttr>()) return; // It is in UB.
    if (isTableOutOfReach(variable))
      rejectTable(use, variable);
    else if (variable.getTLSKind() != VarDecl::TLS_None)
      reject(use.getExprLoc(), "device code has no thread_local variables");
    else if (variable.isStaticLocal() && variable.hasInit() && !variable.hasConstantInitialization())
      reject(variable.getLocation(), "a static variable in device code needs a constant initialiser");
    else if (!variable.isStaticLocal() && !type.isConstQualified() && !type.hasAddressSpace())
      reject(use.getExprLoc(), "'" + variable.getName() + "' is a host variable; declare it __gm__ or constexpr");
  }

  /// The few names that the device's compiler declares itself, whichever host overload Clang chose for them.
  bool isDeviceBuiltin(const Expr &call, const FunctionDecl &callee) const {
    if (callee.getIdentifier() == nullptr) return false;
    const StringRef name = callee.getName();
    if (name.starts_with("__builtin_"))
      return !context_->BuiltinInfo.isLibFunction(callee.getBuiltinID()) || name.contains("mem");
    if (name == "memcpy" && isTwinDebugging()) return true;
    if (unit_ == Unit::Threads && context_->getSourceManager().isInSystemHeader(callee.getLocation()) &&
        (name == "clock" || llvm::count(options_.target.at("threads").at("math_library"), name.str()) != 0))
      return true;
    const auto *plain = dyn_cast<CallExpr>(&call);
    const bool isQualified = plain != nullptr && !qualifierOf(*plain).empty();
    return !isQualified && !isDouble(callee.getReturnType()) &&
           context_->getSourceManager().isInSystemHeader(callee.getLocation()) &&
           llvm::is_contained({"sqrt", "abs", "min", "max", "__assert_fail"}, name);
  }

  /// For a callee whose body may not be walked.
  void trustOperands(const Expr &call, const FunctionDecl &callee) {
    if (callee.isDefaulted() || isLambdaCallOperator(&callee)) return;
    members_.trust(call.getType());
    for (const ParmVarDecl *parameter : callee.parameters()) members_.trust(parameter->getType());
  }

  void checkVectorFunction(const FunctionDecl &function, Unit unit) {
    const FunctionDecl *definition = function.getDefinition();
    if (definition == nullptr) return;
    for (const ParmVarDecl *parameter : definition->parameters()) {
      const QualType pointee = parameter->getType()->getPointeeType();
      if (parameter->getType()->isReferenceType() || (!pointee.isNull() && !pointee.hasAddressSpace()))
        reject(parameter->getLocation(), "a vector function takes only values, and __gm__ or __ubuf__ pointers");
      members_.trust(parameter->getType());
    }
    const llvm::SaveAndRestore outer(unit_, unit);
    checkFunction(*definition);
  }

  void checkApiCall(const Expr &call, const FunctionDecl &callee, const std::string &name) {
    for (const AnnotateAttr *mark : callee.specific_attrs<AnnotateAttr>())
      if (mark->getAnnotation() == "cu2asc.missing")
        reject(call.getExprLoc(), cast<StringLiteral>((*mark->args_begin())->IgnoreParenImpCasts())->getString());
    const SourceLocation place = callee.getLocation();
    const bool isForThreads = isInApi(place, "/simt_api/");
    if (name == "'asc_vf_call'" && unit_ == Unit::Scalar) {
      const auto *function = cast<FunctionDecl>(callee.getTemplateSpecializationArgs()->get(0).getAsDecl());
      if (!isMarked(*function, isForThreads ? "cu2asc.threads.entry" : "cu2asc.registers.entry"))
        reject(call.getExprLoc(), "asc_vf_call takes a __simt_vf__ function with its threads, or a __simd_vf__ one");
      return checkVectorFunction(*function, isForThreads ? Unit::Threads : Unit::Registers);
    }
    if (callee.isConstexpr() || isInApi(place, "/ascendc/builtins.h") || isInApi(place, "/ascendc/atomics.h")) return;
    if (isForThreads != (unit_ == Unit::Threads) || name == "'asc_vf_call'")
      reject(call.getExprLoc(), name + (unit_ == Unit::Scalar ? " exists only in a SIMT function"
                                                              : " cannot be called in a vector function"));
  }

  /// Whether the function is declared for the unit that calls it.
  bool isForUnit(const FunctionDecl &callee) const {
    if (isMarked(callee, "cu2asc.anywhere")) return true;
    if (unit_ == Unit::Scalar || options_.isPureSimt) return isMarked(callee, "cu2asc.device");
    if (callee.isConstexpr() && isMarked(callee, "cu2asc.device")) return true; // As in the vendor's FloorMod example.
    const std::string mark = unit_ == Unit::Threads ? "cu2asc.threads" : "cu2asc.registers";
    return isMarked(callee, mark) && !isMarked(callee, mark + ".entry");
  }

  std::string whyNotCallable(const FunctionDecl &callee) const {
    if (!isMarked(callee, "cu2asc.")) return " is a host function; device code can call only __aicore__ functions";
    if (unit_ == Unit::Scalar) return " is not for the scalar unit; start a __simt_vf__ function with asc_vf_call";
    return unit_ == Unit::Threads ? " is neither __simt_callee__ nor __callee__, so a SIMT function cannot call it"
                                  : " is neither __simd_callee__ nor __callee__, so a register function cannot call it";
  }

  void checkCall(const Expr &call, const FunctionDecl &callee) {
    const std::string name = "'" + callee.getNameAsString() + "'";
    if (callee.isTrivial()) return;
    if (isInApi(callee.getLocation()) || !isForUnit(callee)) trustOperands(call, callee);
    if (isInApi(callee.getLocation())) return checkApiCall(call, callee, name);
    if (unit_ == Unit::Scalar && isMarked(callee, "cu2asc.registers.entry"))
      return checkVectorFunction(callee, Unit::Registers);
    if (integerRadicand(call) != nullptr)
      return reject(call.getExprLoc(),
                    "the simulator needs the root of an integer converted at once: int64_t(sqrt(n))");
    if (isKernel(callee)) return reject(call.getExprLoc(), "a kernel cannot call the kernel " + name);
    if (const auto *method = dyn_cast<CXXMethodDecl>(&callee); method != nullptr && method->isVirtual())
      return reject(call.getExprLoc(), "device code cannot call the virtual function " + name);
    if (!isForUnit(callee) && !callee.isDefaulted() && !isLambdaCallOperator(&callee)) {
      if (!isDeviceBuiltin(call, callee)) rejectUnlessConstant(call, name + whyNotCallable(callee));
      return;
    }
    const FunctionDecl *definition = callee.getDefinition();
    if (definition == nullptr) return members_.trustEverything();
    if (running_.contains(definition) && !options_.isPureSimt)
      return rejectUnlessConstant(call, name + " is recursive, which device code cannot be");
    if (!definition->isConstexpr() || checked_.contains({definition, unit_}) || !isConstant(call))
      checkFunction(*definition);
    else
      members_.trust(call.getType());
  }

  InstrumentOptions &options_;
  Diagnostics &diagnostics_;
  std::vector<std::string> &plainKernels_;
  Unit unit_;
  MemberUses members_;
  ASTContext *context_ = nullptr;
  llvm::SetVector<const FunctionDecl *> kernels_;
  std::set<std::pair<const FunctionDecl *, Unit>> checked_;
  llvm::DenseSet<const FunctionDecl *> running_;
  std::set<std::pair<std::string, unsigned>> reportedLines_;
};

} // namespace

std::unique_ptr<ASTConsumer> makeLanguageChecker(InstrumentOptions &options, Diagnostics &diagnostics,
                                                 std::vector<std::string> &plainKernels) {
  return std::make_unique<LanguageChecker>(options, diagnostics, plainKernels);
}

} // namespace cu2asc::simulator
