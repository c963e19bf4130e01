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
  const std::string name = take(takenNames, instanceStem(instance) + "_launch");
  const auto shape = [](const std::string &array) { return "{" + array + "[0], " + array + "[1], " + array + "[2]}"; };
  return CLauncher{name, emit::format("extern \"C\" aclError " + name + "(aclrtStream " + stream + ", const unsigned " +
                                      grid + "[3], const unsigned " + block + "[3], size_t " + shared + parameters +
                                      ") {\n" + spellFunction(instance) + "(cu2asc::Launch(" + shape(grid) + ", " +
                                      shape(block) + ", " + shared + ", " + stream + ")" + arguments +
                                      ");\nreturn cu2asc::takeLastError();\n}\n")};
}

} // namespace cu2asc::host
