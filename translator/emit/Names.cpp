#include "translator/emit/Names.h"

#include "common/Resources.h"

#include <llvm/ADT/StringExtras.h>
#include <nlohmann/json.hpp>

namespace cu2asc::emit {
namespace {

bool isReserved(llvm::StringRef name) {
  static const auto reserved = loadRuleFile("reserved-names.json").at("names").get<std::set<std::string>>();
  // The vendor's headers define thousands of macros, all in capitals.
  const bool looksLikeMacro = name.size() > 2 && name.upper() == name && !name.ends_with("_");
  return looksLikeMacro || reserved.contains(name.str());
}

} // namespace

std::string Names::take(std::string wish) {
  wish = llvm::StringRef(wish).ltrim('_').str();
  if (wish.empty() || llvm::isDigit(wish[0])) wish.insert(0, "v");
  std::string name = isReserved(wish) ? wish + "_" : wish;
  const std::string stem = llvm::isDigit(wish.back()) ? wish + "_" : wish;
  for (unsigned number = 2; !taken_.insert(name).second; ++number) {
    name = stem + std::to_string(number);
    if (isReserved(name)) name += "_";
  }
  return name;
}

std::string upperCamel(std::string_view name) {
  std::string result;
  for (const llvm::StringRef word : llvm::split(name, '_'))
    if (!word.empty()) result += llvm::toUpper(word[0]) + word.drop_front().str();
  return result;
}

} // namespace cu2asc::emit
