/// What CUDA's names become in host code: `rules/host/`, and a user's own files in the same form.
#pragma once

#include "common/Diagnostic.h"

#include <filesystem>
#include <map>
#include <optional>

namespace cu2asc::host {

/// Rewrites a call in place. Where it does not apply, the name's plain replacement does.
struct CallRule {
  std::vector<std::string> params;
  std::string emit;      ///< `{param}` stands for an argument.
  std::string statement; ///< The form for a call whose result is unused, if that differs.
  bool waitsForDevice = false;
  std::vector<std::string> unlessProgramUses;
  std::vector<std::string> unlessSubstituted; ///< Likewise, but only on a target that has a substitute for the name.
  std::string why;
  std::string exampleIn, exampleOut;
};

struct NameRule {
  std::optional<std::string> replacement; ///< The name itself, if it is kept.
  std::vector<CallRule> calls;
  bool isVersionMacro = false;
  size_t group = 0;
  bool isScoped = false; ///< It is in a namespace called `cuda`, and its replacement takes the qualifier's place too.
};

struct Refusal {
  std::vector<std::string> names; ///< One that ends in `*` stands for all that begin so.
  std::string target;             ///< Empty for every target.
  std::string why;
  size_t group = 0;
};

/// What the rules of one file share.
struct RuleGroup {
  std::string title, note;
  std::string header;
  std::filesystem::path file; ///< Empty for the rules that ship with the tool.
};

struct Rules {
  std::vector<RuleGroup> groups;
  std::map<std::string, NameRule, std::less<>> names;
  std::vector<Refusal> refusals;
  std::vector<Refusal> substitutes; ///< What a target lacks, and the support headers make up for at a price.

  const NameRule *find(std::string_view name) const;
  /// Null if the name is not refused by name. A rule for it outranks a refusal by prefix.
  const Refusal *findRefusal(std::string_view name, std::string_view target) const;
  const Refusal *findSubstitute(std::string_view name, std::string_view target) const;
};

/// A user's rule for a name replaces an earlier one. False, after adding an error, if the file breaks the schema.
bool addUserRules(Rules &rules, const std::filesystem::path &file, Diagnostics &diagnostics);

/// Our rules, and then those of each file. Gives nothing after an error.
std::optional<Rules> loadRules(const std::vector<std::filesystem::path> &userFiles, Diagnostics &diagnostics);

/// A pattern cut at its placeholders: text, a parameter's name, text, and so on.
std::vector<std::string> splitPattern(std::string_view pattern);

} // namespace cu2asc::host
