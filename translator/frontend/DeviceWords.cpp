#include "translator/frontend/DeviceWords.h"

#include "common/Resources.h"

namespace cu2asc {
namespace {

using Words = std::vector<std::string>;

struct Rule {
  std::array<std::string, 3> spellings; ///< By `TorchDevice`.
  std::array<Words, 3> tokens;
  std::vector<Words> after; ///< One of these has to come first, if there are any.
  bool isCalled = false;
  bool isRegistrationKey = false;
};

Words wordsOf(const std::string &text) {
  Words words;
  const Tokens tokens(text);
  for (const SourceToken &token : tokens.all()) words.emplace_back(token.text);
  return words;
}

std::vector<Rule> loadRules() {
  std::vector<Rule> rules;
  const nlohmann::json file = loadRuleFile("torch/devices.json");
  for (const nlohmann::json &entry : file.at("words")) {
    Rule &rule = rules.emplace_back(Rule{.spellings = {entry.at("cuda"), entry.at("npu"), entry.at("cpu")},
                                         .isCalled = entry.value("called", false),
                                         .isRegistrationKey = entry.value("registrationKey", false)});
    std::ranges::transform(rule.spellings, rule.tokens.begin(), wordsOf);
    std::ranges::transform(entry.value("after", Words()), std::back_inserter(rule.after), wordsOf);
  }
  return rules;
}

bool standsAt(const Tokens &tokens, size_t index, const Words &words) {
  return llvm::all_of(words, [&](const std::string &word) { return tokens[index++].text == word; });
}

/// Whether the token is the key of a registration, which is a statement like `SOME_MACRO(name, KEY, what)`.
bool isRegistrationKey(const Tokens &tokens, size_t index) {
  if (tokens[index - 1].text != "," || tokens[index + 1].text != ",") return false;
  while (index-- > 0 && tokens[index].text != "(") {
    if (tokens[index].text == "{" || tokens[index].text == ";") return false;
    if (tokens[index].text == ")") index = tokens.partner(index).value_or(0);
  }
  const SourceToken &name = tokens[index - 1];
  return name.isIdentifier() && llvm::none_of(name.text, llvm::isLower) && tokens[index - 2].text != "define" &&
         llvm::any_of(std::array{"LIBRARY", "REGISTER", "IMPL"},
                      [&](const char *word) { return llvm::StringRef(name.text).contains(word); });
}

/// Whether the token is the first argument in `Device name(...)`.
bool constructsDevice(const Tokens &tokens, size_t index) {
  return llvm::is_contained({"(", "{"}, tokens[index - 1].text) && tokens[index - 2].isIdentifier() &&
         tokens[index - 3].text == "Device";
}

bool applies(const Rule &rule, const Words &written, const Tokens &tokens, size_t index) {
  const auto comesFirst = [&](const Words &words) { return standsAt(tokens, index - words.size(), words); };
  const bool namesDevice = written.front().starts_with('"') && constructsDevice(tokens, index);
  return standsAt(tokens, index, written) &&
         (rule.after.empty() || namesDevice || llvm::any_of(rule.after, comesFirst)) &&
         (!rule.isCalled || tokens[index + written.size()].text == "(") &&
         (!rule.isRegistrationKey || isRegistrationKey(tokens, index));
}

} // namespace

std::vector<DeviceWord> findDeviceWords(const Tokens &tokens, TorchDevice from, TorchDevice to) {
  static const std::vector<Rule> rules = loadRules();
  std::vector<DeviceWord> found;
  for (size_t index = 0; index < tokens.size(); ++index) {
    for (const Rule &rule : rules) {
      const Words &written = rule.tokens[llvm::to_underlying(from)];
      if (!applies(rule, written, tokens, index)) continue;
      if (written != rule.tokens[llvm::to_underlying(to)])
        found.push_back({tokens.range(index, index + written.size()), rule.spellings[llvm::to_underlying(to)]});
      index += written.size() - 1;
      break;
    }
  }
  return found;
}

std::string respellForCpuTensors(std::string text, TorchDevice from) {
  for (const auto &[range, replacement] : findDeviceWords(Tokens(text), from, TorchDevice::Cpu)) {
    const auto lineEnds = std::count(text.begin() + range.begin, text.begin() + range.end, '\n');
    std::string padded = replacement + std::string(lineEnds, '\n');
    padded.resize(range.end - range.begin, ' ');
    text.replace(range.begin, padded.size(), padded);
  }
  return text;
}

} // namespace cu2asc
