#include "translator/host/Rules.h"

#include "common/Files.h"
#include "common/Resources.h"

#include <clang/Basic/CharInfo.h>

namespace cu2asc::host {
namespace {

using nlohmann::json;

constexpr int kRulesVersion = 1;
constexpr int kMaxNesting = 16;

void require(bool holds, const std::string &complaint) {
  if (!holds) throw std::runtime_error(complaint);
}

/// An object of a rule file, whose fields are checked as they are read.
class Fields {
public:
  Fields(const json &object, std::string where, std::initializer_list<std::string_view> allowed)
      : object_(object), where_(std::move(where)) {
    require(object.is_object(), where_ + " has to be an object");
    for (const auto &field : object.items())
      require(llvm::is_contained(allowed, field.key()), where_ + " has the unknown field '" + field.key() + "'");
  }

  template <class Value> Value optional(const char *name) const {
    try {
      return object_.value(name, Value());
    } catch (const json::type_error &) {
      throw std::runtime_error("'" + std::string(name) + "' of " + where_ + " has the wrong type");
    }
  }

  template <class Value> Value required(const char *name) const {
    require(object_.contains(name), where_ + " lacks the field '" + name + "'");
    return optional<Value>(name);
  }

private:
  const json &object_;
  std::string where_;
};

using Strings = std::vector<std::string>;
using Table = std::map<std::string, std::string>;

CallRule readCall(const Fields &fields, const std::string &name) {
  CallRule call{fields.required<Strings>("params"),
                fields.required<std::string>("emit"),
                fields.optional<std::string>("statement"),
                fields.optional<bool>("waitsForDevice"),
                fields.optional<Strings>("unlessProgramUses"),
                fields.optional<Strings>("unlessSubstituted"),
                fields.optional<std::string>("why")};
  for (const std::string &pattern : {call.emit, call.statement}) {
    const Strings parts = splitPattern(pattern);
    for (size_t index = 1; index < parts.size(); index += 2)
      require(llvm::is_contained(call.params, parts[index]),
              "the rule for '" + name + "' has no parameter '" + parts[index] + "'");
  }
  if (const json example = fields.optional<json>("example"); !example.is_null()) {
    const Fields sides(example, "the example for '" + name + "'", {"in", "out"});
    call.exampleIn = sides.required<std::string>("in");
    call.exampleOut = sides.required<std::string>("out");
  }
  return call;
}

void addFile(Rules &rules, const json &contents, const std::filesystem::path &path) {
  const Fields file(
      contents, "the file",
      {"version", "title", "header", "note", "names", "scoped", "kept", "calls", "macros", "refused", "substitutes"});
  require(file.required<int>("version") == kRulesVersion, "'version' has to be " + std::to_string(kRulesVersion));
  const size_t group = rules.groups.size();
  const auto header = file.optional<std::string>("header");
  require(header.find_first_of("\"\n") == std::string::npos, "'header' has to be a file name");
  rules.groups.push_back({file.optional<std::string>("title"), file.optional<std::string>("note"), header, path});

  const auto ruleFor = [&](const std::string &name) -> NameRule & {
    require(clang::isValidAsciiIdentifier(name), "'" + name + "' is not an identifier");
    NameRule &rule = rules.names[name];
    if (rule.group != group) rule = {.group = group};
    return rule;
  };
  for (const auto &[name, replacement] : file.optional<Table>("names")) ruleFor(name).replacement = replacement;
  for (const auto &[name, replacement] : file.optional<Table>("scoped"))
    ruleFor(name) = {.replacement = replacement, .group = group, .isScoped = true};
  for (const std::string &name : file.optional<Strings>("kept")) ruleFor(name).replacement = name;
  for (const auto &[name, replacement] : file.optional<Table>("macros")) ruleFor(name) = {replacement, {}, true, group};
  for (const json &entry : file.optional<std::vector<json>>("calls")) {
    const Fields fields(entry, "a call rule",
                        {"cuda", "params", "emit", "statement", "waitsForDevice", "unlessProgramUses",
                         "unlessSubstituted", "why", "example"});
    const auto name = fields.required<std::string>("cuda");
    ruleFor(name).calls.push_back(readCall(fields, name));
  }
  for (const json &entry : file.optional<std::vector<json>>("refused")) {
    const Fields fields(entry, "a refusal", {"names", "target", "why"});
    rules.refusals.push_back({fields.required<Strings>("names"), fields.optional<std::string>("target"),
                              fields.required<std::string>("why"), group});
  }
  for (const json &entry : file.optional<std::vector<json>>("substitutes")) {
    const Fields fields(entry, "a substitute", {"names", "target", "why"});
    rules.substitutes.push_back({fields.required<Strings>("names"), fields.required<std::string>("target"),
                                 fields.required<std::string>("why"), group});
  }
}

json parseUserFile(const std::filesystem::path &path) {
  std::error_code ignored;
  const auto text = std::filesystem::is_regular_file(path, ignored) ? readFile(path) : std::nullopt;
  require(text.has_value(), "cannot read this file");
  return json::parse(*text, [](int depth, json::parse_event_t, json &) {
    require(depth <= kMaxNesting, "it is nested too deeply");
    return true;
  });
}

} // namespace

const NameRule *Rules::find(std::string_view name) const {
  const auto found = names.find(name);
  return found == names.end() ? nullptr : &found->second;
}

const Refusal *Rules::findRefusal(std::string_view name, std::string_view target) const {
  const NameRule *rule = find(name);
  for (const Refusal &refusal : llvm::reverse(refusals)) {
    if ((!refusal.target.empty() && refusal.target != target) || (rule && rule->group > refusal.group)) continue;
    for (const llvm::StringRef pattern : refusal.names)
      if (pattern.ends_with("*") ? !rule && name.starts_with(pattern.drop_back()) : pattern.str() == name)
        return &refusal;
  }
  return nullptr;
}

const Refusal *Rules::findSubstitute(std::string_view name, std::string_view target) const {
  const auto found = llvm::find_if(substitutes, [&](const Refusal &substitute) {
    return substitute.target == target && llvm::is_contained(substitute.names, name);
  });
  return found == substitutes.end() ? nullptr : &*found;
}

bool addUserRules(Rules &rules, const std::filesystem::path &file, Diagnostics &diagnostics) try {
  addFile(rules, parseUserFile(file), file);
  return true;
} catch (const std::exception &error) {
  diagnostics.add("invalid-rules", {file.string()}, error.what());
  return false;
}

std::optional<Rules> loadRules(const std::vector<std::filesystem::path> &userFiles, Diagnostics &diagnostics) {
  Rules rules;
  for (const json &file : loadRuleFolder("host")) addFile(rules, file, {});
  for (const std::filesystem::path &file : userFiles)
    if (!addUserRules(rules, file, diagnostics)) return std::nullopt;
  return rules;
}

std::vector<std::string> splitPattern(std::string_view pattern) {
  std::vector<std::string> parts(1);
  for (size_t at = 0; at < pattern.size(); ++at) {
    const size_t close = pattern[at] == '{' ? pattern.find('}', at) : std::string_view::npos;
    const std::string_view name = close == std::string_view::npos ? "" : pattern.substr(at + 1, close - at - 1);
    if (clang::isValidAsciiIdentifier(name)) {
      parts.insert(parts.end(), {std::string(name), ""});
      at = close;
    } else {
      parts.back() += pattern[at];
    }
  }
  return parts;
}

} // namespace cu2asc::host
