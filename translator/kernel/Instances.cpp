#include "translator/kernel/Instances.h"

#include "translator/emit/BlockPrinter.h"
#include "translator/frontend/Places.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/QualTypeNames.h>
#include <clang/Basic/SourceManager.h>

namespace cu2asc {
namespace {

using namespace clang;

class ConditionPrinter {
public:
  explicit ConditionPrinter(const FunctionDecl &instance)
      : context_(instance.getASTContext()), policy_(context_.getPrintingPolicy()),
        kernel_(instance.getTemplateInstantiationPattern() ? instance.getTemplateInstantiationPattern()->getLocation()
                                                           : instance.getLocation()) {
    policy_.SuppressUnwrittenScope = true;
    policy_.FullyQualifiedName = true;
  }

  std::string matches(const std::string &parameter, const TemplateArgument &argument) const {
    switch (argument.getKind()) {
    case TemplateArgument::Type: return matchesType(parameter, argument.getAsType().getCanonicalType());
    case TemplateArgument::Integral: {
      const QualType type = argument.getIntegralType();
      if (type->isBooleanType()) return (argument.getAsIntegral().isZero() ? "!" : "") + parameter;
      const std::string number =
          llvm::toString(argument.getAsIntegral(), 10) +
          (argument.getAsIntegral().getActiveBits() == 64 && type->isUnsignedIntegerType() ? "u" : "");
      return (type->isEnumeralType() ? "static_cast<long long>(" + parameter + ")" : parameter) + " == " + number;
    }
    case TemplateArgument::Pack: {
      std::string condition = "sizeof...(" + parameter + ") == " + std::to_string(argument.pack_size());
      for (const auto [index, member] : llvm::enumerate(argument.pack_elements())) {
        const std::string position = std::to_string(index) + ", " + parameter + "...>";
        condition +=
            " && " +
            matches((member.getKind() == TemplateArgument::Type ? "cu2asc::TypeAt<" : "cu2asc::kValueAt<") + position,
                    member);
      }
      return condition;
    }
    case TemplateArgument::NullPtr: return parameter + " == nullptr";
    case TemplateArgument::Declaration: return isNamed(parameter, argument.getAsDecl()->getNameAsString());
    case TemplateArgument::Template:
      return isNamed(parameter, argument.getAsTemplate().getAsTemplateDecl()->getNameAsString());
    default: return "true";
    }
  }

private:
  static std::string isNamed(const std::string &parameter, const std::string &name) {
    return "cu2asc::isNamed<" + parameter + ">(" + emit::stringLiteral(name) + ")";
  }

  bool canName(const TemplateArgument &argument) const {
    if (argument.getKind() == TemplateArgument::Pack)
      return llvm::all_of(argument.pack_elements(), [&](const TemplateArgument &member) { return canName(member); });
    if (argument.getKind() == TemplateArgument::Integral) return canName(argument.getIntegralType());
    return argument.getKind() == TemplateArgument::Type && canName(argument.getAsType());
  }

  /// Whether the type's name means something where the kernel stands.
  bool canName(QualType type) const {
    type = context_.getBaseElementType(type);
    if (!type->getPointeeType().isNull()) return canName(type->getPointeeType());
    const TagDecl *tag = type->getAsTagDecl();
    if (!tag) return true;
    const Decl *declared = tag->getCanonicalDecl();
    if (const auto *specialization = dyn_cast<ClassTemplateSpecializationDecl>(tag)) {
      if (!llvm::all_of(specialization->getTemplateArgs().asArray(),
                        [&](const TemplateArgument &a) { return canName(a); }))
        return false;
      declared = specialization->getSpecializedTemplate()->getCanonicalDecl();
    }
    if (const auto *outer = dyn_cast<CXXRecordDecl>(tag->getDeclContext()))
      if (tag->getAccess() != AS_public || !canName(context_.getRecordType(outer))) return false;
    return tag->hasNameForLinkage() && !tag->getParentFunctionOrMethod() &&
           context_.getSourceManager().isBeforeInTranslationUnit(declared->getLocation(), kernel_);
  }

  std::string matchesType(const std::string &parameter, QualType type) const {
    const TagDecl *tag = type->getAsTagDecl();
    // A header's other users may not see a type that this unit declares before including it.
    const SourceManager &sources = context_.getSourceManager();
    const bool isVisibleToAll = !tag || isInOurCudaHeaders(*tag) || sources.isInMainFile(kernel_);
    if (isVisibleToAll && canName(type))
      return "std::is_same_v<" + parameter + ", " + TypeName::getFullyQualifiedName(type, context_, policy_) + ">";
    if (const auto *record = type->getAsCXXRecordDecl(); record && record->isLambda()) {
      const SourcePlace place = placeOf(sources, record->getLocation());
      return "cu2asc::kIsLambdaAt<" + parameter + ", " + std::to_string(place.line) + ", " +
             std::to_string(place.column) + ">";
    }
    if (type->isPointerType())
      return "std::is_pointer_v<" + parameter + "> && " +
             matchesType("std::remove_pointer_t<" + parameter + ">", type->getPointeeType());
    const std::string bare = type.hasQualifiers() ? "std::remove_cv_t<" + parameter + ">" : parameter;
    const auto *specialization = dyn_cast_or_null<ClassTemplateSpecializationDecl>(tag);
    const bool takesOnlyTypes =
        specialization && llvm::all_of(specialization->getTemplateArgs().asArray(),
                                       [](const TemplateArgument &a) { return a.getKind() == TemplateArgument::Type; });
    if (!takesOnlyTypes) return isNamed(bare, type.getUnqualifiedType().getAsString(policy_));
    // The host spells some types differently, so the arguments are matched as types, not as text.
    std::string condition = isNamed(bare, specialization->getQualifiedNameAsString());
    for (const auto [index, argument] : llvm::enumerate(specialization->getTemplateArgs().asArray()))
      condition += " && " + matches("cu2asc::ArgumentOf<" + std::to_string(index) + ", " + bare + ">", argument);
    return condition;
  }

  const ASTContext &context_;
  PrintingPolicy policy_;
  SourceLocation kernel_;
};

} // namespace

std::string instanceCondition(const FunctionDecl &instance, const FunctionDecl &definition) {
  const FunctionTemplateDecl *pattern = definition.getDescribedFunctionTemplate();
  if (!pattern) return "";
  const ConditionPrinter printer(instance);
  std::vector<std::string> conditions;
  for (const auto [parameter, argument] :
       llvm::zip(*pattern->getTemplateParameters(), instance.getTemplateSpecializationArgs()->asArray()))
    if (!parameter->getName().empty()) conditions.push_back(printer.matches(parameter->getNameAsString(), argument));
  return conditions.empty() ? "true" : llvm::join(conditions, " && ");
}

std::string instanceStem(const FunctionDecl &instance) {
  constexpr std::size_t kMaxLength = 48;
  std::string spelled = instance.getNameAsString();
  llvm::raw_string_ostream stream(spelled);
  if (const TemplateArgumentList *arguments = instance.getTemplateSpecializationArgs())
    for (const TemplateArgument &argument : arguments->asArray())
      argument.print(instance.getASTContext().getPrintingPolicy(), stream << ' ', false);
  // What follows a parenthesis, as in "(lambda at ...)", is a path.
  llvm::SmallVector<llvm::StringRef> words;
  llvm::SplitString(llvm::StringRef(spelled).split('(').first, words, " _<>,:*&-[]'\\.{}+");
  std::string stem = words.empty() ? "kernel" : words[0].str();
  for (const llvm::StringRef word : llvm::drop_begin(words, words.empty() ? 0 : 1))
    if (stem.size() + word.size() < kMaxLength && llvm::all_of(word, [](char c) { return llvm::isAlnum(c) || c < 0; }))
      stem += "_" + word.str();
  return stem;
}

} // namespace cu2asc
