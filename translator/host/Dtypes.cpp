#include "translator/host/Dtypes.h"

namespace cu2asc::host {

std::string dtypeOf(const clang::FunctionDecl &instance) {
  static const std::map<std::string, std::string> kDtypes = {{"double", "float64"},    {"float", "float32"},
                                                             {"Half", "float16"},      {"__half", "float16"},
                                                             {"BFloat16", "bfloat16"}, {"__nv_bfloat16", "bfloat16"}};
  if (!instance.getTemplateSpecializationArgs()) return "";
  for (const clang::TemplateArgument &argument : instance.getTemplateSpecializationArgs()->asArray()) {
    if (argument.getKind() != clang::TemplateArgument::Type) continue;
    const clang::QualType type = argument.getAsType().getCanonicalType().getUnqualifiedType();
    const clang::TagDecl *tag = type->getAsTagDecl();
    if (const auto found = kDtypes.find(tag ? tag->getNameAsString() : type.getAsString()); found != kDtypes.end())
      return found->second;
  }
  return "";
}

} // namespace cu2asc::host
