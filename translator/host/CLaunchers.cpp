#include "translator/host/CLaunchers.h"

#include "translator/emit/BlockPrinter.h"
#include "translator/frontend/Spelling.h"
#include "translator/kernel/Instances.h"

namespace cu2asc::host {
namespace {

using namespace clang;

bool isPlain(QualType type) {
  if (type->isPointerType()) return isPlain(type->getPointeeType());
  const TagDecl *tag = type->getAsTagDecl();
  if (!tag) return type->isBuiltinType();
  const auto *record = dyn_cast<CXXRecordDecl>(tag);
  return tag->hasNameForLinkage() && !tag->getParentFunctionOrMethod() && tag->getAccess() != AS_private &&
         tag->getAccess() != AS_protected &&
         (!record || (!isa<ClassTemplateSpecializationDecl>(record) &&
                      (!record->hasDefinition() || record->isTriviallyCopyable())));
}

bool isPlain(const TemplateArgument &argument) {
  return argument.getKind() == TemplateArgument::Integral ||
         (argument.getKind() == TemplateArgument::Type && isPlain(argument.getAsType()));
}

/// Such as `blas_scale_float_4`, so that a name does not depend on the order of the source.
std::string stemOf(const FunctionDecl &instance) {
  std::string stem = instanceStem(instance);
  if (const TemplateArgumentList *arguments = instance.getTemplateSpecializationArgs())
    for (const auto [index, argument] : llvm::enumerate(arguments->asArray()))
      if (argument.getKind() == TemplateArgument::Integral && argument.getAsIntegral().isNegative())
        stem += "_negative" + (arguments->size() == 1 ? "" : std::to_string(index + 1));
  for (const DeclContext *outer = instance.getDeclContext(); outer; outer = outer->getParent())
    if (const auto *space = dyn_cast<NamespaceDecl>(outer)) stem.insert(0, space->getNameAsString() + '_');
  return stem;
}

} // namespace

std::optional<CLauncher> makeCLauncher(const FunctionDecl &instance, std::set<std::string> &takenNames) {
  const TemplateArgumentList *templateArguments = instance.getTemplateSpecializationArgs();
  if (!instance.isExternallyVisible() ||
      llvm::any_of(instance.parameters(),
                   [](const ParmVarDecl *parameter) { return !isPlain(parameter->getType()); }) ||
      (templateArguments && !llvm::all_of(templateArguments->asArray(), [](const auto &a) { return isPlain(a); })))
    return std::nullopt;

  std::set<std::string> names = {instance.getNameAsString()};
  const auto take = [](std::set<std::string> &taken, const std::string &wish) {
    std::string name = wish;
    for (unsigned number = 2; !taken.insert(name).second; ++number) name = wish + std::to_string(number);
    return name;
  };
  std::string parameters, arguments;
  for (const ParmVarDecl *parameter : instance.parameters()) {
    const std::string name = take(names, parameter->getName().empty() ? "unused" : parameter->getNameAsString());
    parameters += ", " + spellType(parameter->getType(), instance.getASTContext()) + " " + name;
    arguments += ", " + name;
  }
  const std::string stream = take(names, "stream"), grid = take(names, "grid"), block = take(names, "block"),
                    shared = take(names, "sharedBytes");
  const std::string name = take(takenNames, stemOf(instance) + "_launch");
  const auto shape = [](const std::string &array) { return "{" + array + "[0], " + array + "[1], " + array + "[2]}"; };
  return CLauncher{name, emit::format("extern \"C\" aclError " + name + "(aclrtStream " + stream + ", const unsigned " +
                                      grid + "[3], const unsigned " + block + "[3], size_t " + shared + parameters +
                                      ") {\n" + spellFunction(instance) + "(cu2asc::Launch(" + shape(grid) + ", " +
                                      shape(block) + ", " + shared + ", " + stream + ")" + arguments +
                                      ");\nreturn cu2asc::takeLastError();\n}\n")};
}

} // namespace cu2asc::host
