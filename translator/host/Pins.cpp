#include "translator/host/Pins.h"

#include "translator/host/Conditions.h"

namespace cu2asc::host {
namespace {

using namespace clang;

/// The declaration at namespace scope that holds this one.
const Decl &outermost(const Decl &declaration) {
  const DeclContext *scope = declaration.getLexicalDeclContext();
  return scope->isFileContext() || isa<LinkageSpecDecl>(scope) ? declaration : outermost(*cast<Decl>(scope));
}

const Decl &definitionOf(const Decl &declaration) {
  const Decl *definition = nullptr;
  if (const auto *function = dyn_cast<FunctionDecl>(&declaration)) definition = patternOf(*function).getDefinition();
  if (const auto *tag = dyn_cast<TagDecl>(&declaration)) definition = tag->getDefinition();
  if (const auto *record = dyn_cast<CXXRecordDecl>(&declaration); record && record->getTemplateInstantiationPattern())
    definition = record->getTemplateInstantiationPattern();
  if (const auto *variable = dyn_cast<VarDecl>(&declaration)) definition = variable->getInitializingDeclaration();
  return definition ? *definition : declaration;
}

/// The same declaration in another parse of the unit; null if it has none there.
const NamedDecl *counterpart(const NamedDecl &declaration, ASTContext &other) {
  if (&declaration.getASTContext() == &other) return &declaration;
  const DeclContext *scope = other.getTranslationUnitDecl();
  if (const auto *outer = dyn_cast<NamespaceDecl>(declaration.getDeclContext()->getRedeclContext()))
    scope = dyn_cast_or_null<DeclContext>(counterpart(*outer, other));
  if (!scope || !declaration.getIdentifier()) return nullptr;
  for (const NamedDecl *found : scope->lookup(&other.Idents.get(declaration.getName())))
    if (found->getKind() == declaration.getKind()) return found;
  return nullptr;
}

std::string layoutOf(const std::string &name, const RecordDecl &record) {
  if (!record.isCompleteDefinition() || record.isDependentType() || record.field_empty()) return "";
  const ASTContext &context = record.getASTContext();
  const ASTRecordLayout &layout = context.getASTRecordLayout(&record);
  std::string condition = llvm::formatv("sizeof({0}) == {1}", name, layout.getSize().getQuantity());
  const auto *withMethods = dyn_cast<CXXRecordDecl>(&record);
  if (withMethods && !withMethods->isStandardLayout()) return condition;
  for (const FieldDecl *field : record.fields())
    if (const std::uint64_t offset = layout.getFieldOffset(field->getFieldIndex()) / 8;
        offset != 0 && field->getIdentifier() && !field->isBitField() && field->getAccess() == AS_public)
      condition += llvm::formatv(" &&\n           offsetof({0}, {1}) == {2}", name, field->getName(), offset);
  return condition;
}

std::string equals(const std::string &name, const llvm::APSInt &value) {
  const std::string number = llvm::toString(value, 10) + (value.isUnsigned() && value.getActiveBits() == 64 ? "U" : "");
  return value.isSigned() && value.getBitWidth() == 64 && value.isMinSignedValue() ? "" : name + " == " + number;
}

/// What has to stay true of a constant or a type, for a line just after it; empty if that cannot be said.
std::string conditionOn(const NamedDecl &declaration) {
  const std::string name = declaration.getNameAsString();
  const ASTContext &context = declaration.getASTContext();
  if (const auto *variable = dyn_cast<VarDecl>(&declaration)) {
    const APValue *value = variable->isUsableInConstantExpressions(context) ? variable->evaluateValue() : nullptr;
    if (value && value->isInt() && !variable->getType()->isEnumeralType()) return equals(name, value->getInt());
    if (!value || !value->isFloat() || !value->getFloat().isFinite() || context.getTypeSize(variable->getType()) > 64)
      return "";
    llvm::SmallString<32> digits;
    llvm::APFloat(value->getFloat().convertToDouble()).toString(digits);
    return name + " == " + digits.str().str();
  }
  if (const auto *alias = dyn_cast<TypedefNameDecl>(&declaration)) {
    const QualType type = alias->getUnderlyingType().getCanonicalType();
    if (type->isBuiltinType())
      return "std::is_same_v<" + name + ", " + type.getAsString(context.getPrintingPolicy()) + ">";
    const RecordDecl *record = type->getAsRecordDecl();
    return record && record->getTypedefNameForAnonDecl() == alias ? layoutOf(name, *record) : "";
  }
  if (const auto *enumeration = dyn_cast<EnumDecl>(&declaration)) {
    std::vector<std::string> conditions;
    for (const EnumConstantDecl *member : enumeration->enumerators())
      if (member->isReferenced() && member->getInitVal().getSignificantBits() < 64)
        conditions.push_back(equals(enumeration->isScoped()
                                        ? "static_cast<long long>(" + name + "::" + member->getNameAsString() + ")"
                                        : member->getNameAsString(),
                                    member->getInitVal()));
    return llvm::join(conditions, " &&\n           ");
  }
  const auto *record = dyn_cast<RecordDecl>(&declaration);
  const auto hidesTag = [](const NamedDecl *other) { return isa<ValueDecl>(other); };
  if (!record || name.empty() ||
      llvm::any_of(record->getDeclContext()->getRedeclContext()->lookup(record->getDeclName()), hidesTag))
    return "";
  return layoutOf(name, *record);
}

/// The pins of one declaration in one unit.
class Site {
public:
  Site(const Decl &declaration, Spot kernel, Context &context, Pins::List &pins)
      : declaration_(declaration), unit_(context.unitOf(declaration)),
        manager_(declaration.getASTContext().getSourceManager()), context_(context), kernel_(kernel), pins_(pins),
        span_(context.sources.expanded(manager_, wholeRangeOf(declaration))),
        anchor_(context.sources.expanded(manager_, wholeRangeOf(outermost(declaration)))) {
    if (const auto *function = dyn_cast<FunctionDecl>(&outermost(declaration)))
      if (const Function *entry = context.facts.find(context.sources, *function)) anchor_ = entry->whole;
    // A tag may be defined in the middle of a typedef or a variable's declaration.
    if (const auto *tag = dyn_cast<TagDecl>(&outermost(declaration));
        tag && anchor_ && tag->isEmbeddedInDeclarator() && tag->getNextDeclInContext())
      anchor_ = context.sources.expanded(manager_, wholeRangeOf(*tag->getNextDeclInContext()));
  }

  void pin(const Pins::MacroUses &macroUses) {
    if (!span_ || !anchor_) return;
    for (auto use = macroUses.lower_bound(span_.start());
         use != macroUses.end() && use->first < Spot{span_.file, span_.range.end}; ++use)
      pinUse(*use->second->name, *use->second->macro);
    pinConditionalsAround(span_.start());
    const auto &conditionals = span_.file->conditionals;
    const auto first = std::ranges::lower_bound(conditionals, span_.range.begin, {},
                                                [](const Conditional &c) { return c.range.begin; });
    for (auto inside = first; inside != conditionals.end() && inside->range.begin < span_.range.end; ++inside)
      add(anchor_.start(), pinOutcome(*inside, anchor_.start(), unit_, context_));
    pinValue();
  }

  /// One that is round the kernel too takes the kernel with it.
  void pinConditional(SourceFile &file, const Conditional &conditional) {
    const Spot start{&file, conditional.range.begin};
    if (kernel_.file != &file || !conditional.range.contains(kernel_.offset))
      add(start, pinOutcome(conditional, start, unit_, context_));
  }

private:
  void add(Spot where, std::string lines) {
    if (lines.empty()) return;
    if (!unit_.assumedMacro.empty()) lines = "#ifdef " + unit_.assumedMacro + "\n" + lines + "#endif\n";
    pins_.emplace(where, std::move(lines));
  }

  void pinConditionalsAround(Spot spot) {
    for (const Conditional *conditional : spot.file->conditionalsAround(spot.offset))
      pinConditional(*spot.file, *conditional);
  }

  void pinUse(const IdentifierInfo &name, const MacroInfo &macro) {
    const std::string line = pinMacro(name.getName(), macro, anchor_.start(), unit_, context_);
    add(anchor_.start(), line);
    // Where the architecture chooses the definition, the host's own says nothing of the device's.
    const Spot defined = context_.sources.spelled(manager_, macro.getDefinitionLoc());
    if (!defined || (!line.empty() && !defined.file->dependsOnArchitecture(defined.offset))) return;
    if (defined.file != span_.file || !span_.range.contains(defined.offset)) pinConditionalsAround(defined);
  }

  void pinValue() {
    const auto *named = dyn_cast<NamedDecl>(&declaration_);
    if (!named || &outermost(declaration_) != named || named->isTemplated() ||
        !named->getDeclContext()->getRedeclContext()->isFileContext() ||
        isa<FunctionDecl, ClassTemplateSpecializationDecl, VarTemplateSpecializationDecl>(named) ||
        named->getLocation().isMacroID())
      return;
    named = counterpart(*named, unit_.hostView().ast->getASTContext());
    const std::string condition = named ? conditionOn(cast<NamedDecl>(definitionOf(*named))) : "";
    const Tokens &tokens = anchor_.file->tokens;
    size_t end = tokens.indexAt(anchor_.range.end);
    while (end < tokens.size() && (tokens[end].text != ";" || tokens[end].directive >= 0)) ++end;
    if (condition.empty() || end == tokens.size()) return;
    const unsigned nextLine = tokens.nextLine(tokens[end].end());
    const llvm::StringRef rest = llvm::StringRef(tokens.text({tokens[end].end(), nextLine})).ltrim(" \t");
    const bool endsLine = rest.ends_with("\n") && (isBlank(rest) || rest.starts_with("//"));
    add({anchor_.file, endsLine ? nextLine : tokens[end].end()}, "CU2ASC_PIN(" + condition + ");\n");
  }

  const Decl &declaration_;
  const Unit &unit_;
  const SourceManager &manager_;
  Context &context_;
  Spot kernel_;
  Pins::List &pins_;
  Span span_, anchor_;
};

Pins::MacroUses findMacroUses(const ParsedUnit &parse, const Sources &sources) {
  const SourceManager &manager = parse.ast->getSourceManager();
  Pins::MacroUses uses;
  for (const PreprocessorLog::Expansion &expansion : parse.log->expansions) {
    const SourceLocation defined = expansion.macro->getDefinitionLoc();
    const bool isUsers =
        sources.spelled(manager, defined) || (defined.isValid() && manager.isWrittenInCommandLineFile(defined) &&
                                              !expansion.name->getName().starts_with("__"));
    const Spot spot = sources.expanded(manager, expansion.range.getBegin());
    if (isUsers && spot && spot.file->tokens[spot.tokenIndex()].directive < 0) uses.emplace(spot, &expansion);
  }
  return uses;
}

} // namespace

void Pins::findRivals() {
  for (SourceFile &file : context_.sources.files) {
    const Tokens &tokens = file.tokens;
    int depth = 0;
    for (size_t index = 0; index < tokens.size(); ++index) {
      const SourceToken &token = tokens[index];
      depth = file.isActive[index] ? 0 : depth + (token.text == "{") - (token.text == "}");
      if (file.isActive[index] || !token.isIdentifier() || depth != 0) continue;
      const std::string_view before = tokens[index - 1].text;
      const bool followsType = tokens[index - 1].isIdentifier() || before == "*" || before == "&" || before == ">";
      const bool isDeclared = before == "define" || before == "struct" || before == "class" ||
                              (token.directive < 0 && followsType && before != "return" && before != "else" &&
                               (tokens[index + 1].text == "(" || tokens[index + 1].text == "<"));
      if (!isDeclared) continue;
      for (const Conditional *conditional : file.conditionalsAround(token.offset))
        rivals_.emplace(token.text, std::pair(&file, conditional));
    }
  }
}

Pins::List Pins::collect(Spot kernel, std::vector<const Decl *> pending) {
  List pins;
  llvm::DenseSet<const Decl *> seen;
  while (!pending.empty()) {
    const Decl *next = pending.back()->getCanonicalDecl();
    pending.pop_back();
    if (!seen.insert(next).second) continue;
    if (const auto uses = context_.facts.deviceUses.find(next); uses != context_.facts.deviceUses.end())
      llvm::append_range(pending, uses->second);
    const Unit &unit = context_.unitOf(*next);
    if (!macroUses_.contains(&unit)) macroUses_[&unit] = findMacroUses(unit.parse, context_.sources);
    Site site(definitionOf(*next), kernel, context_, pins);
    site.pin(macroUses_[&unit]);
    const auto *named = dyn_cast<NamedDecl>(next);
    if (!named || !named->getIdentifier() || named->hasAttr<CUDAGlobalAttr>()) continue;
    const auto [first, last] = rivals_.equal_range(named->getName());
    for (auto rival = first; rival != last; ++rival) site.pinConditional(*rival->second.first, *rival->second.second);
  }
  return pins;
}

void Pins::add(const Function &kernel, const std::vector<const FunctionDecl *> &reached) {
  pins_.merge(collect(kernel.whole.start(), {reached.begin(), reached.end()}));
}

std::string Pins::fingerprint(const FunctionDecl &kernel) {
  std::set<std::string> lines;
  for (const auto &[spot, pin] : collect({}, {&kernel})) lines.insert(pin);
  return llvm::join(lines, "");
}

void Pins::write() {
  std::set<std::tuple<const SourceFile *, const Directive *, std::string>> written;
  for (const auto &[spot, lines] : pins_) {
    // A value's pin names what is in its own scope, so only those of the preprocessor can be repeats.
    const bool isValue = lines.find("CU2ASC_PIN(") != std::string::npos;
    if (!isValue && (written.contains({spot.file, nullptr, lines}) ||
                     !written.emplace(spot.file, spot.file->branchAround(spot.offset), lines).second))
      continue;
    spot.file->edits.insertLines(spot.offset, lines);
    if (lines.find("CU2ASC_PIN") != std::string::npos) spot.file->headers.insert("cu2asc/pins.h");
  }
}

} // namespace cu2asc::host
