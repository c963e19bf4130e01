#include "translator/target/ThreadSupport.h"

#include "common/Files.h"
#include "common/Resources.h"

#include <llvm/ADT/StringRef.h>
#include <nlohmann/json.hpp>

namespace cu2asc {

std::string forThreads(std::string text) {
  static const nlohmann::json rules = loadRuleFile("thread-support.json").at("replacements");
  for (const nlohmann::json &rule : rules) {
    const std::string from = rule.at("from"), to = rule.at("to");
    for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
      text.replace(at, from.size(), to);
  }
  return text;
}

std::optional<std::string> readSupportHeader(const std::string &name) {
  if (!name.starts_with("cu2asc/")) return std::nullopt;
  if (std::optional<std::string> text = readFile(sharePath("runtime/support") / name)) return text;
  llvm::StringRef original = name;
  if (!original.consume_front("cu2asc/simt/")) return std::nullopt;
  const std::optional<std::string> text = readFile(sharePath("runtime/support/cu2asc") / original.str());
  if (!text) return std::nullopt;
  return "// cu2asc made this copy of ../" + original.str() + " for SIMT functions to call.\n" + forThreads(*text);
}

} // namespace cu2asc
