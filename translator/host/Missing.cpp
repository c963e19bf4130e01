#include "translator/host/Missing.h"

#include <llvm/Support/Regex.h>

namespace cu2asc::host {

bool isTorchHeader(std::string_view includedName) {
  const auto startsIn = [&](const char *folder) { return includedName.starts_with(folder); };
  return llvm::any_of(std::array{"torch/", "ATen/", "c10/", "THC/"}, startsIn);
}

Diagnostic explainMissing(Diagnostic error, const Program &program, const Rules &rules) {
  const llvm::StringRef message = error.message;
  const llvm::StringRef name = message.split('\'').second.split('\'').first;
  const auto saying = [&](const char *id, const std::string &what) {
    return Diagnostic{id, error.place, "'" + name.str() + "' " + what};
  };
  const bool isHeader = error.id == "missing-header";
  if (isHeader && isTorchHeader(name) && !program.torch) return saying("torch-needed", "is a header of PyTorch");

  static const llvm::Regex kLibraryHeader("^(cub|thrust)/"), kLibraryMember("^no .* named '.*' in .*'(cub|thrust)[:']");
  if (llvm::SmallVector<llvm::StringRef> parts;
      isHeader ? kLibraryHeader.match(name, &parts) : kLibraryMember.match(message, &parts))
    return saying("library-subset",
                  std::string("is not in the part of ") + (parts[1] == "cub" ? "CUB" : "Thrust") + " that cu2asc has");

  if (isHeader || message.starts_with("use of undeclared identifier") || message.starts_with("unknown type name"))
    if (const Refusal *refusal = rules.findRefusal(name, program.target))
      return saying("host-api", "cannot be translated: " + refusal->why);
  return error;
}

} // namespace cu2asc::host
