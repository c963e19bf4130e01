#include "translator/frontend/Places.h"
#include "translator/host/CudaNames.h"

#include <clang/AST/RecursiveASTVisitor.h>
#include <llvm/Support/SaveAndRestore.h>

namespace cu2asc::host {
namespace {

using namespace clang;

class Collector : public RecursiveASTVisitor<Collector> {
  using Base = RecursiveASTVisitor<Collector>;

public:
  Collector(const Unit &unit, const ParsedUnit &parse, const Sources &sources, const Rules &rules,
            std::string_view target, Facts &facts)
      : unit_(unit), parse_(parse), context_(parse.ast->getASTContext()), manager_(context_.getSourceManager()),
        sources_(sources), rules_(rules), target_(target), facts_(facts), isHostView_(&parse == &unit.hostView()),
        isDeviceView_(&parse == &unit.parse && context_.getLangOpts().CUDA) {}

  void run() {
    TraverseDecl(context_.getTranslationUnitDecl());
    const Preprocessor &preprocessor = parse_.ast->getPreprocessor();
    for (const auto &entry : preprocessor.macros())
      if (const MacroInfo *macro = preprocessor.getMacroInfo(entry.first))
        if (spelled(macro->getDefinitionLoc()) && !entry.first->getName().starts_with("__"))
          facts_.userNames.insert(entry.first->getName().str());
    for (const PreprocessorLog::Expansion &expansion : parse_.log->expansions) noteMacro(expansion);
  }

  bool shouldVisitTemplateInstantiations() const { return true; }

  bool TraverseDecl(Decl *declaration) {
    if (!declaration) return true;
    if (!isa<TranslationUnitDecl>(declaration) && !expanded(declaration->getLocation())) return true;
    if (const auto *named = dyn_cast<NamedDecl>(declaration); named && named->getIdentifier() && !named->isImplicit())
      if (!isa<UsingDecl, UsingShadowDecl>(named) && !isInOurCudaHeaders(*named->getCanonicalDecl()))
        noteOwnName(*named);
    const bool isOwner = isa<FunctionDecl, VarDecl, TagDecl, TypedefNameDecl, UsingDecl>(declaration) &&
                         !isa<ParmVarDecl>(declaration) && !declaration->getParentFunctionOrMethod();
    const llvm::SaveAndRestore owner(owner_, isOwner ? declaration->getCanonicalDecl() : owner_);
    if (isOwner) use(nullptr);
    const auto *function = dyn_cast<FunctionDecl>(declaration);
    const llvm::SaveAndRestore inFunction(function_,
                                          function && !function->isImplicit() ? noteFunction(*function) : function_);
    const llvm::SaveAndRestore inDevice(inDeviceCode_,
                                        inDeviceCode_ || (function && spaceOf(*function) == Space::Kernel));
    traverseDefaultArguments(*declaration);
    return Base::TraverseDecl(declaration);
  }

  /// An instance may have got its arguments from its template's defaults.
  void traverseDefaultArguments(const Decl &instance) {
    const TemplateDecl *pattern = nullptr;
    if (const auto *function = dyn_cast<FunctionDecl>(&instance)) pattern = function->getPrimaryTemplate();
    if (const auto *record = dyn_cast<ClassTemplateSpecializationDecl>(&instance))
      pattern = record->getSpecializedTemplate();
    if (pattern)
      for (NamedDecl *parameter : *pattern->getTemplateParameters()) TraverseDecl(parameter);
  }

  bool TraverseLambdaExpr(LambdaExpr *lambda) {
    const CXXMethodDecl &call = *lambda->getCallOperator();
    const auto *mark = call.getAttr<CUDADeviceAttr>();
    if (!mark || mark->isImplicit() || inDeviceCode_ || (function_ && function_->space != Space::Host)) {
      use(&call);
      return Base::TraverseLambdaExpr(lambda);
    }
    noteDeviceLambda(*lambda);
    const bool isDeviceOnly = spaceOf(call) == Space::Device;
    {
      const llvm::SaveAndRestore owner(owner_, static_cast<const Decl *>(call.getCanonicalDecl()));
      const llvm::SaveAndRestore inDevice(inDeviceCode_, true);
      Base::TraverseLambdaExpr(lambda);
    }
    return isDeviceOnly || Base::TraverseLambdaExpr(lambda);
  }

  bool VisitCXXRecordDecl(CXXRecordDecl *record) {
    if (!record->isThisDeclarationADefinition()) return true;
    for (const CXXMethodDecl *method : record->methods())
      if (method->isVirtual() || isa<CXXDestructorDecl>(method)) use(method);
    return true;
  }

  bool VisitValueDecl(ValueDecl *value) {
    useType(value->getType());
    return true;
  }

  bool VisitVarDecl(VarDecl *variable) {
    if (isManaged(*variable)) facts_.managedNames.insert(variable->getNameAsString());
    const auto *constant = variable->getAttr<CUDAConstantAttr>();
    const bool isOnDevice = variable->hasAttr<CUDADeviceAttr>() || (constant && !constant->isImplicit());
    if (!isOnDevice || !isHostView_ || !variable->isFileVarDecl() || variable->isConstexpr() ||
        variable->isTemplated() || isa<VarTemplateSpecializationDecl>(variable) ||
        !variable->isThisDeclarationADefinition())
      return true;
    if (variable->getLocation().isMacroID()) return expand(variable->getLocation());
    const Span span = sources_.expanded(manager_, variable->getSourceRange());
    if (!span) return true;
    const Tokens &tokens = span.file->tokens;
    size_t end = tokens.indexAt(span.range.end);
    // The macro that ends the initialiser then holds the semicolon too.
    if (variable->getEndLoc().isMacroID() && !llvm::is_contained({";", ","}, tokens[end].text))
      return expand(variable->getEndLoc());
    while (end < tokens.size() && tokens[end].text != ";") ++end;
    auto &variables = facts_.deviceVariables[{span.file, tokens[end].end()}];
    if (llvm::none_of(variables, [&](const VarDecl *known) { return known->getName() == variable->getName(); }))
      variables.push_back(variable);
    return true;
  }

  bool VisitNamespaceDecl(NamespaceDecl *scope) {
    if (scope->isAnonymousNamespace() && scope->getParent()->isTranslationUnit()) noteMembersAsGlobal(*scope);
    return true;
  }

  bool VisitNamespaceAliasDecl(NamespaceAliasDecl *alias) { return dropIfCudas(*alias, alias->getNamespace()); }

  bool VisitUsingDirectiveDecl(UsingDirectiveDecl *line) {
    for (const NamespaceDecl *part : line->getNominatedNamespace()->redecls())
      if (spelled(part->getLocation())) noteMembersAsGlobal(*part);
    return dropIfCudas(*line, line->getNominatedNamespace());
  }

  /// CUDA's name may become one that cannot be declared again.
  bool VisitTypedefNameDecl(TypedefNameDecl *alias) {
    const Span span = sources_.spelled(manager_, alias->getSourceRange());
    if (span && isInOurCudaHeaders(*alias->getFirstDecl())) facts_.cudaDeclarations[span.start()] = span;
    return true;
  }

  bool VisitUsingDecl(UsingDecl *line) {
    for (const UsingShadowDecl *shadow : line->shadows()) {
      use(shadow->getTargetDecl());
      dropIfCudas(*line, dyn_cast<NamespaceDecl>(shadow->getTargetDecl()->getDeclContext()));
    }
    return true;
  }

  bool VisitElaboratedTypeLoc(ElaboratedTypeLoc type) {
    const TypeLoc named = type.getNamedTypeLoc();
    if (const auto alias = named.getAs<TypedefTypeLoc>())
      return referToType(*alias.getTypedefNameDecl()->getFirstDecl(), alias.getNameLoc(), type);
    if (const auto tag = named.getAs<TagTypeLoc>()) return referToType(*tag.getDecl(), tag.getNameLoc(), type);
    if (const auto used = named.getAs<UsingTypeLoc>())
      return referToType(*used.getTypePtr()->getFoundDecl()->getTargetDecl(), used.getNameLoc(), type);
    if (const auto applied = named.getAs<TemplateSpecializationTypeLoc>())
      if (const TemplateDecl *head = applied.getTypePtr()->getTemplateName().getAsTemplateDecl())
        return referToType(*head, applied.getTemplateNameLoc(), type);
    return true;
  }

  bool TraverseNestedNameSpecifierLoc(NestedNameSpecifierLoc scope) {
    if (const Type *type = scope ? scope.getNestedNameSpecifier()->getAsType() : nullptr) useType(QualType(type, 0));
    return Base::TraverseNestedNameSpecifierLoc(scope);
  }

  bool VisitDeclRefExpr(DeclRefExpr *reference) {
    refer(*reference->getDecl(), reference->getLocation());
    noteKernelValue(*reference);
    if (isManaged(*reference->getDecl()) && runsOnHost() && !symbols_.contains(reference))
      if (const Span span = sources_.spelled(manager_, reference->getSourceRange()))
        facts_.managedUses[span.start()] = span;
    return true;
  }

  bool VisitOverloadExpr(OverloadExpr *lookup) {
    // An operator's candidates are whatever was in scope, and none has to exist until it is instantiated.
    if (!lookup->getName().isIdentifier()) return true;
    const auto isCudas = [](const NamedDecl *candidate) { return isInOurCudaHeaders(*candidate->getUnderlyingDecl()); };
    for (const NamedDecl *candidate : lookup->decls())
      if (!isCudas(candidate) || llvm::all_of(lookup->decls(), isCudas) || rules_.find(candidate->getName()))
        refer(*candidate->getUnderlyingDecl(), lookup->getNameLoc());
    noteKernelValue(*lookup);
    return true;
  }

  bool VisitMemberExpr(MemberExpr *member) {
    use(member->getMemberDecl());
    return true;
  }

  bool VisitCXXConstructExpr(CXXConstructExpr *construction) {
    use(construction->getConstructor());
    return true;
  }

  bool VisitGCCAsmStmt(GCCAsmStmt *statement) {
    if (function_ && function_->declaration->hasAttr<CUDADeviceAttr>()) block("asm", statement->getAsmLoc());
    return true;
  }

  bool VisitStmtExpr(StmtExpr *expression) {
    if (!expression->getSubStmt()->body_empty()) results_.insert(expression->getSubStmt()->body_back());
    return true;
  }

  bool VisitCompoundStmt(CompoundStmt *block) {
    for (const Stmt *child : block->body())
      if (const auto *call = dyn_cast<CallExpr>(child);
          call && call->getBeginLoc().isFileID() && !results_.contains(call))
        if (const Spot name = spelled(call->getBeginLoc());
            name && rules_.find(name.file->tokens[name.tokenIndex()].text))
          facts_.calls[name].isStatement = true;
    return true;
  }

  bool VisitCallExpr(CallExpr *call) {
    const FunctionDecl *callee = call->getDirectCallee();
    if (!callee || !isInOurCudaHeaders(*callee) || !runsOnHost()) return true;
    std::vector<bool> &pure = facts_.calls[spelled(call->getBeginLoc())].isPure;
    for (const auto [index, argument] : llvm::enumerate(call->arguments())) {
      if (isa<CXXDefaultArgExpr>(argument)) break;
      if (index == pure.size()) pure.push_back(true);
      pure[index] = pure[index] && isPure(*argument, context_);
      if (index < callee->getNumParams() && callee->getParamDecl(index)->getName() == "symbol")
        symbols_.insert(argument->IgnoreParenCasts());
    }
    return true;
  }

  bool VisitCUDAKernelCallExpr(CUDAKernelCallExpr *launch) {
    const Expr *callee = launch->getCallee()->IgnoreParens();
    while (const auto *cast = dyn_cast<ImplicitCastExpr>(callee)) callee = cast->getSubExpr()->IgnoreParens();
    const bool isDirect = namedKernel(*callee) || isa<UnresolvedLookupExpr>(callee);
    if (isHostView_) facts_.blockShapes.note(*launch);
    if (isDirect) callees_.insert(callee);
    if (isDirect) calleeSpots_.insert(spelled(callee->getBeginLoc()));
    (isDirect ? facts_.directLaunches : facts_.indirectLaunches).insert(spelled(launch->getConfig()->getBeginLoc()));
    return true;
  }

  /// A kernel that is a template argument is named where the argument is written, not at each use.
  bool TraverseSubstNonTypeTemplateParmExpr(SubstNonTypeTemplateParmExpr *substituted) {
    if (const auto *reference = dyn_cast<DeclRefExpr>(substituted->getReplacement()->IgnoreImpCasts()))
      use(reference->getDecl());
    return true;
  }

  /// A macro that both launches its argument and passes it on gets the edit in its definition.
  void settleKernelValues() {
    for (SourceRange range : kernelValues_) {
      while (calleeSpots_.contains(spelled(range.getBegin())) && manager_.isMacroArgExpansion(range.getBegin()))
        range = manager_.getImmediateExpansionRange(range.getBegin()).getBegin();
      if (const Span span = sources_.spelled(manager_, range)) facts_.kernelValues[span.start()] = span;
    }
  }

private:
  Spot spelled(SourceLocation location) const { return sources_.spelled(manager_, location); }
  Spot expanded(SourceLocation location) const { return sources_.expanded(manager_, location); }
  bool runsOnHost() const { return isHostView_ && !inDeviceCode_; }

  bool expand(SourceLocation inMacro) {
    if (const Span use = sources_.expanded(manager_, SourceRange(inMacro))) facts_.macroUsesToExpand[use.start()] = use;
    return true;
  }

  void use(const Decl *used) {
    if (const auto *head = dyn_cast_or_null<TemplateDecl>(used)) used = head->getTemplatedDecl();
    if (isa_and_nonnull<FieldDecl, EnumConstantDecl, IndirectFieldDecl>(used))
      used = cast<Decl>(used->getDeclContext());
    const bool counts =
        used && (!used->getParentFunctionOrMethod() || isa<CXXMethodDecl>(used)) && expanded(used->getLocation());
    for (Uses *uses : {isHostView_ ? &facts_.hostUses : nullptr, isDeviceView_ ? &facts_.deviceUses : nullptr}) {
      if (!uses) continue;
      auto &edges = (*uses)[owner_];
      if (counts) edges.insert(used->getCanonicalDecl());
    }
  }

  void useType(QualType type) {
    if (const auto *alias = type->getAs<TypedefType>()) use(alias->getDecl());
    while (type->getPointeeOrArrayElementType() != type.getTypePtr())
      type = QualType(type->getPointeeOrArrayElementType(), 0);
    use(type.getNonReferenceType()->getAsTagDecl());
  }

  void noteOwnName(const NamedDecl &named) {
    facts_.userNames.insert(named.getName().str());
    const DeclContext *scope = named.getDeclContext()->getRedeclContext();
    if (scope->isTranslationUnit() && !named.isTemplateParameter() && !isa<ParmVarDecl>(named)) noteAsGlobal(named);
  }

  void noteAsGlobal(const NamedDecl &named) {
    if (const FunctionDecl *function = named.getAsFunction(); function && spaceOf(*function) == Space::Device) return;
    if (const Spot spot = spelled(named.getLocation()); spot && named.getIdentifier())
      facts_.globalNames.emplace(named.getName(), spot);
  }

  /// For a namespace that is used, as an unnamed one always is.
  void noteMembersAsGlobal(const DeclContext &scope) {
    for (const Decl *member : scope.decls()) {
      if (const auto *named = dyn_cast<NamedDecl>(member); named && !named->isImplicit()) noteAsGlobal(*named);
      if (const auto *inner = dyn_cast<DeclContext>(member); inner && inner->isTransparentContext())
        noteMembersAsGlobal(*inner);
    }
  }

  Function *noteFunction(const FunctionDecl &function) {
    const bool isShared =
        function.isExternallyVisible() && !function.isDependentContext() && unit_.assumedMacro.empty();
    if (isShared && function.doesThisDeclarationHaveABody() && !function.isInlined()) {
      const std::string name = linkName(function);
      if (isHostView_) facts_.hostDefinitions.emplace(name, &function);
      if (isDeviceView_) facts_.deviceDefinitions.emplace(name, &function);
    }
    if (const FunctionTemplateDecl *primary = function.getPrimaryTemplate();
        primary && !function.isTemplateInstantiation())
      use(primary);
    if (function.isTemplateInstantiation()) return facts_.find(sources_, function);
    Function &entry = facts_.functions[{expanded(function.getLocation()), spelled(function.getLocation())}];
    if (!entry.declaration) {
      entry = describeFunction(function, sources_);
      entry.unit = &unit_;
    }
    entry.space = std::max(entry.space, spaceOf(function));
    entry.isOnHostSide |= isHostView_;
    if (spaceOf(function) != Space::Kernel) return &entry;
    facts_.kernelNames.insert(function.getNameAsString());
    if (const FunctionTypeLoc type = function.getFunctionTypeLoc())
      facts_.kernelParameterLists.insert(spelled(type.getLParenLoc()));
    if (isDeviceView_ && entry.body && entry.unit->assumedMacro == unit_.assumedMacro)
      entry.deviceSide.push_back(&function);
    if (isHostView_ && entry.body && entry.unit->assumedMacro == unit_.assumedMacro)
      entry.hostSide.push_back(&function);
    return &entry;
  }

  void noteDeviceLambda(const LambdaExpr &lambda) {
    const SourceLocation start = lambda.getBeginLoc();
    const Span span = sources_.spelled(manager_, lambda.getSourceRange());
    if (!span || span.file->tokens[span.start().tokenIndex()].directive >= 0) return void(expand(start));
    DeviceLambda &entry = facts_.deviceLambdas[span.start()];
    entry = {span, placeOf(manager_, lambda.getLambdaClass()->getLocation()),
             spaceOf(*lambda.getCallOperator()) == Space::Host, start.isMacroID(), entry.captureLists};
    // A template's own lambda does not know its implicit captures yet.
    if (!lambda.getLambdaClass()->getDeclContext()->isDependentContext())
      entry.captureLists.insert(explicitCaptures(lambda, manager_, sources_));
  }

  void noteKernelValue(const Expr &reference) {
    if (!runsOnHost() || callees_.contains(&reference)) return;
    bool isKernel = namedKernel(reference) != nullptr;
    // In a plain C++ file, `__global__` is nothing.
    if (const auto *plain = dyn_cast<DeclRefExpr>(&reference); plain && !context_.getLangOpts().CUDA)
      if (const FunctionDecl *function = plain->getDecl()->getAsFunction())
        if (const Function *entry = facts_.find(sources_, *function)) isKernel = entry->space == Space::Kernel;
    if (isKernel) kernelValues_.push_back(reference.getSourceRange());
  }

  bool dropIfCudas(const Decl &line, const NamespaceDecl *target) {
    if (!target || target->isStdNamespace() || !isInOurCudaHeaders(*target->getFirstDecl())) return true;
    if (const Span span = sources_.spelled(manager_, line.getSourceRange()))
      facts_.cudaDeclarations[span.start()] = span;
    return true;
  }

  /// Gives false if the name is CUDA's and has no translation.
  bool noteName(const std::string &name, SourceLocation location, bool isGlobal) {
    const NameRule *rule = rules_.find(name);
    if (rule && rule->isScoped == isGlobal) rule = nullptr;
    const Spot spot = spelled(location);
    if (rule && spot) facts_.cudaReferences.insert(spot);
    if (!runsOnHost()) return rule != nullptr;
    facts_.cudaNames.insert(name);
    const bool isPasted =
        rule && rule->replacement != name && manager_.isWrittenInScratchSpace(manager_.getSpellingLoc(location));
    if (isPasted) block(name, location, /*isPasted=*/true);
    return rule && !rules_.findRefusal(name, target_);
  }

  bool isTranslated(const NamedDecl &target, SourceLocation location) {
    if (!target.getIdentifier() || target.isCXXClassMember()) return true;
    const DeclContext *scope = target.getDeclContext()->getRedeclContext();
    const NameRule *rule = rules_.find(target.getName());
    // A user's rule may name something of a library that is installed on this machine.
    const bool isUsersRule = rule && !rules_.groups[rule->group].file.empty() && !expanded(target.getLocation());
    if (!isUsersRule && !(rule ? isInOurCudaHeaders(target) : isCudasOwn(target))) return true;
    return noteName(target.getName().str(), location, scope->isTranslationUnit() || isa<EnumDecl>(scope));
  }

  void refer(const NamedDecl &target, SourceLocation location) {
    use(&target);
    // Clang writes the call that configures a launch.
    if (target.getIdentifier() && target.getName() == "__cudaPushCallConfiguration") return;
    if (!isTranslated(target, location) || isInDroppedTorchHeader(target))
      block(target.getQualifiedNameAsString(), location);
  }

  bool referToType(const NamedDecl &target, SourceLocation location, ElaboratedTypeLoc written) {
    use(&target);
    const QualType type = written.getType();
    useType(type);
    if (isTranslated(target, location) || !runsOnHost()) return true;
    const std::string name = target.getQualifiedNameAsString();
    if (isInBody(location)) block(name, location);
    const Span span = sources_.spelled(manager_, written.getSourceRange());
    if (!span) return true;
    UntranslatedType &entry =
        facts_.untranslatedTypes.try_emplace(span.start(), span, type.getCanonicalType().getAsString()).first->second;
    if (!type->isDependentType() && !type->isIncompleteType() && !type->isFunctionType()) {
      entry.size = context_.getTypeSizeInChars(type).getQuantity();
      entry.alignment = context_.getTypeAlignInChars(type).getQuantity();
    }
    return true;
  }

  bool isInBody(SourceLocation location) const {
    const Spot spot = expanded(location);
    return function_ && function_->body && function_->body.file == spot.file &&
           function_->body.range.contains(spot.offset);
  }

  void block(const std::string &name, SourceLocation location, bool isPasted = false) {
    if (!runsOnHost()) return;
    const Obstacle obstacle{placeOf(manager_, location), name, isPasted};
    if (!unit_.assumedMacro.empty() && !(function_ && function_->unit == &unit_)) return;
    if (isInBody(location) || (function_ && function_->space != Space::Host))
      function_->obstacles.push_back(obstacle);
    else if (unit_.assumedMacro.empty())
      facts_.looseObstacles.push_back(obstacle);
  }

  void noteMacro(const PreprocessorLog::Expansion &expansion) {
    const SourceLocation location = expansion.range.getBegin();
    const llvm::StringRef name = expansion.name->getName();
    const bool isCudas = isInOurCudaHeaders(manager_, expansion.macro->getDefinitionLoc());
    if (!isCudas || !spelled(location) || name == "assert") return;
    const Spot spot = expanded(location);
    auto entry = facts_.functions.lower_bound({{spot.file, spot.offset + 1}, {}});
    function_ = entry == facts_.functions.begin() ? nullptr : &std::prev(entry)->second;
    if (!isInBody(location)) function_ = nullptr;
    const auto lambda = facts_.deviceLambdas.upper_bound(spot);
    const DeviceLambda *before = lambda == facts_.deviceLambdas.begin() ? nullptr : &std::prev(lambda)->second;
    inDeviceCode_ =
        (function_ && function_->space == Space::Kernel) ||
        (before && !before->runsOnHost && before->span.file == spot.file && before->span.range.contains(spot.offset));
    if (!noteName(name.str(), location, /*isGlobal=*/true)) block(name.str(), location);
  }

  const Unit &unit_;
  const ParsedUnit &parse_;
  ASTContext &context_;
  const SourceManager &manager_;
  const Sources &sources_;
  const Rules &rules_;
  std::string_view target_;
  Facts &facts_;
  const bool isHostView_, isDeviceView_;

  const Decl *owner_ = nullptr;
  Function *function_ = nullptr;
  bool inDeviceCode_ = false; ///< In a kernel or a device lambda, of which the output keeps nothing.
  llvm::DenseSet<const Stmt *> callees_, symbols_, results_;
  std::set<Spot> calleeSpots_;
  std::vector<SourceRange> kernelValues_;
};

} // namespace

void collectFacts(const Unit &unit, const ParsedUnit &parse, const Sources &sources, const Rules &rules,
                  std::string_view target, Facts &facts) {
  Collector collector(unit, parse, sources, rules, target, facts);
  collector.run();
  collector.settleKernelValues();
}

} // namespace cu2asc::host
