// Applies the rules to names and calls.
#include "translator/host/Context.h"

namespace cu2asc::host {
namespace {

/// A call as written: the indices of its name, and of the brackets and commas round its arguments.
struct WrittenCall {
  size_t name;
  std::vector<size_t> separators;

  size_t argumentCount() const { return separators.back() == separators.front() + 1 ? 0 : separators.size() - 1; }
};

std::optional<WrittenCall> findCall(const Tokens &tokens, size_t name) {
  const std::optional<size_t> close = tokens[name + 1].text == "(" ? tokens.partner(name + 1) : std::nullopt;
  if (!close || tokens[name - 1].text == "::") return std::nullopt;
  WrittenCall call{name, {name + 1}};
  for (size_t index = name + 1; index < *close; ++index)
    if (tokens[index].directive != tokens[name].directive) return std::nullopt;
  for (size_t index = name + 2; index < *close; ++index) {
    if (tokens[index].text == ",") call.separators.push_back(index);
    index = std::max(index, tokens.partner(index).value_or(index));
  }
  call.separators.push_back(*close);
  return call;
}

/// Whether tokens [first, last) bind as tightly as a name does.
bool isOperand(const Tokens &tokens, size_t first, size_t last) {
  for (size_t index = first; index < last; ++index) {
    const SourceToken &token = tokens[index];
    if (token.text == "(" || token.text == "[")
      index = tokens.partner(index).value_or(last);
    else if (token.kind == SourceToken::Kind::Punctuation && !llvm::is_contained({".", "->", "::"}, token.text))
      return false;
  }
  return true;
}

class Rewriter {
public:
  Rewriter(SourceFile &file, const Context &context)
      : file_(file), tokens_(file.tokens), context_(context), facts_(context.facts),
        readsLastError_(context.program.torch || facts_.cudaNames.contains("cudaGetLastError") ||
                        facts_.cudaNames.contains("cudaPeekAtLastError")) {}

  /// From the back, so that a call's arguments are done before the call.
  void run() {
    for (size_t index = tokens_.size(); index-- > 0;) {
      const SourceToken &token = tokens_[index];
      const NameRule *rule = token.isIdentifier() ? context_.rules.find(token.text) : nullptr;
      if (!rule || file_.edits.isReplaced(token.offset)) continue;
      if (rule->isVersionMacro) file_.versionMacros.emplace(token.text);
      if (!rule->isVersionMacro && !meansCudas(index)) continue;
      if (const std::string &header = context_.rules.groups[rule->group].header; !header.empty())
        file_.headers.insert(header);
      if (const Refusal *lack = context_.rules.findSubstitute(token.text, context_.program.target);
          lack && file_.isActive[index])
        context_.report.diagnostics.add("substitute", file_.placeAt(token.offset), lack->why);
      if (rule->isScoped)
        file_.edits.replace(tokens_.range(startOfQualifier(index), index + 1), *rule->replacement);
      else if (!rewriteCall(index, *rule) && rule->replacement && rule->replacement != token.text)
        rename(index, *rule->replacement);
    }
  }

private:
  bool meansCudas(size_t index) const {
    const SourceToken &token = tokens_[index];
    if (token.directive >= 0) {
      const Directive &directive = tokens_.directives()[token.directive];
      if (directive.name != "define" || index == directive.first + 2) return false;
    }
    if (facts_.cudaReferences.contains({&file_, token.offset})) return true;
    const std::string_view before = tokens_[index - 1].text;
    if (context_.rules.find(token.text)->isScoped)
      return context_.program.torch && before == "::" && tokens_[index - 2].text == "cuda";
    return !facts_.userNames.contains(token.text) && before != "." && before != "->" && before != "##" &&
           tokens_[index + 1].text != "##" && !isMacroParameter(index) &&
           !(before == "::" && tokens_[index - 2].isIdentifier() &&
             tokens_[index - 2].end() == tokens_[index - 1].offset);
  }

  size_t startOfQualifier(size_t index) const {
    while (tokens_[index - 1].text == "::" &&
           llvm::is_contained({"at", "c10", "cuda", "torch"}, tokens_[index - 2].text))
      index -= 2;
    return index;
  }

  bool isMacroParameter(size_t index) const {
    if (tokens_[index].directive < 0) return false;
    if (tokens_[index].text == "__VA_ARGS__") return true;
    const size_t open = tokens_.directives()[tokens_[index].directive].first + 3;
    if (tokens_[open].text != "(" || tokens_[open].offset != tokens_[open - 1].end()) return false;
    for (size_t parameter = open + 1; parameter < tokens_.size() && tokens_[parameter].text != ")"; ++parameter)
      if (tokens_[parameter].isIdentifier() && tokens_[parameter].text == tokens_[index].text) return true;
    return false;
  }

  void rename(size_t index, const std::string &replacement) {
    if (replacement.empty()) return file_.edits.erase(tokens_.range(index, index + 1));
    const std::string_view before = tokens_[index - 1].text;
    const bool repeats = replacement == "inline" && (before == "inline" || tokens_[index + 1].text == "inline");
    if (repeats) return file_.edits.erase(tokens_.range(index, index + 1));
    // An enumeration may become a plain integer, which cannot qualify a name.
    if (before == "::" && index >= 2 && context_.rules.find(tokens_[index - 2].text) && meansCudas(index - 2))
      return file_.edits.replace(tokens_.range(index - 2, index + 1), replacement);
    // What was a tag may become an alias.
    file_.edits.replace(tokens_.range(index - (before == "struct" || before == "enum"), index + 1), replacement);
  }

  const CallSite *siteOf(const WrittenCall &call) const {
    const auto found = facts_.calls.find({&file_, tokens_[call.name].offset});
    return found == facts_.calls.end() || found->second.isPure.size() != call.argumentCount() ? nullptr
                                                                                              : &found->second;
  }

  bool mayRepeat(const WrittenCall &call, size_t argument) const {
    for (size_t index = call.separators[argument] + 1; index < call.separators[argument + 1]; ++index)
      if (isMacroParameter(index)) return false;
    return siteOf(call) && siteOf(call)->isPure[argument];
  }

  /// Null if the plain replacement has to do.
  const CallRule *chooseRule(const WrittenCall &call, const NameRule &rule) const {
    for (const CallRule &candidate : rule.calls) {
      if (candidate.params.size() != call.argumentCount()) continue;
      if (llvm::any_of(candidate.unlessProgramUses,
                       [&](const std::string &name) { return facts_.cudaNames.contains(name); }))
        continue;
      if (llvm::any_of(candidate.unlessSubstituted, [&](const std::string &name) {
            return facts_.cudaNames.contains(name) && context_.rules.findSubstitute(name, context_.program.target);
          }))
        continue;
      const std::vector<std::string> parts = splitPattern(candidate.emit);
      bool fits = siteOf(call) || !rule.replacement;
      for (const auto [argument, name] : llvm::enumerate(candidate.params))
        fits = fits && ((llvm::count(parts, name) <= 1 && !candidate.waitsForDevice) || mayRepeat(call, argument) ||
                        (llvm::count(parts, name) <= 1 && !launches(call)));
      if (fits) return &candidate;
    }
    return nullptr;
  }

  /// Whether an argument calls the user's own code, which could start work after the wait for the device.
  bool launches(const WrittenCall &call) const {
    for (size_t index = call.name + 2; index < call.separators.back(); ++index)
      if (tokens_[index + 1].text == "(" && tokens_[index - 1].text != "." &&
          facts_.userNames.contains(tokens_[index].text))
        return true;
    return false;
  }

  bool isStatement(const WrittenCall &call) const {
    return siteOf(call) && siteOf(call)->isStatement && !readsLastError_;
  }

  /// Whether the statement just before has left the device idle.
  bool followsWait(const WrittenCall &call) const {
    if (tokens_[call.name - 1].text != ";" || tokens_[call.name - 2].text != ")") return false;
    const size_t name = tokens_.partner(call.name - 2).value_or(0) - 1;
    const NameRule *rule = context_.rules.find(tokens_[name].text);
    const std::optional<WrittenCall> before = rule ? findCall(tokens_, name) : std::nullopt;
    if (!before || !isStatement(*before)) return false;
    const CallRule *chosen = chooseRule(*before, *rule);
    return chosen ? chosen->waitsForDevice : rule->replacement == kWait;
  }

  std::string fill(const std::string &pattern, const CallRule &rule, const WrittenCall &call) const {
    const std::vector<std::string> parts = splitPattern(pattern);
    std::string text = parts[0];
    for (size_t part = 1; part < parts.size(); part += 2) {
      const size_t argument = llvm::find(rule.params, parts[part]) - rule.params.begin();
      const size_t before = call.separators[argument], after = call.separators[argument + 1];
      std::string value = file_.edits.text(tokens_.range(before + 1, after));
      const bool isDelimited = (text.ends_with('(') || text.ends_with(", ")) &&
                               (parts[part + 1].starts_with(')') || parts[part + 1].starts_with(','));
      if (!isDelimited && !isOperand(tokens_, before + 1, after)) value = "(" + value + ")";
      // Line breaks and comments stay with the argument's last use.
      if (!llvm::is_contained(llvm::drop_begin(parts, part + 1), parts[part])) {
        const std::string_view lead = tokens_.text({tokens_[before].end(), tokens_[before + 1].offset});
        const std::string_view trail = tokens_.text({tokens_[after - 1].end(), tokens_[after].offset});
        if (lead.find_first_not_of(" \t") != std::string_view::npos)
          text = llvm::StringRef(text).rtrim(' ').str().append(lead);
        if (!isBlank(trail)) value += trail;
      }
      text += value + parts[part + 1];
    }
    return text;
  }

  bool rewriteCall(size_t name, const NameRule &rule) {
    const std::optional<WrittenCall> call = rule.calls.empty() ? std::nullopt : findCall(tokens_, name);
    const CallRule *chosen = call ? chooseRule(*call, rule) : nullptr;
    if (!chosen) {
      if (!rule.replacement && file_.isActive[name])
        context_.report.diagnostics.add("host-api", file_.placeAt(tokens_[name].offset),
                                        "no rule fits this use of '" + std::string(tokens_[name].text) + "'");
      return false;
    }
    const bool standsAlone = isStatement(*call);
    std::string text =
        fill(standsAlone && !chosen->statement.empty() ? chosen->statement : chosen->emit, *chosen, *call);
    const ByteRange range = tokens_.range(name, call->separators.back() + 1);
    if (chosen->waitsForDevice) {
      file_.headers.insert("cu2asc/device.h");
      const std::string indent(tokens_.text({tokens_.lineStart(range.begin), range.begin}));
      if (!standsAlone)
        text = "CU2ASC_WHEN_IDLE(" + text + ")";
      else if (!followsWait(*call))
        text = kWait + std::string("();") + (isBlank(indent) ? "\n" + indent : " ") + text;
    }
    if (text.empty())
      file_.edits.erase(range);
    else
      file_.edits.replace(range, text);
    return true;
  }

  static constexpr const char *kWait = "cu2asc::waitForDevice";

  SourceFile &file_;
  const Tokens &tokens_;
  const Context &context_;
  const Facts &facts_;
  const bool readsLastError_; ///< Then no result may be dropped unrecorded.
};

} // namespace

void rewriteNames(Context &context) {
  for (SourceFile &file : context.sources.files) Rewriter(file, context).run();
}

std::string renameIn(const std::string &text, const Context &context, std::set<std::string> &headers) {
  const Tokens tokens(text);
  Edits edits(tokens);
  for (size_t index = 0; index < tokens.size(); ++index) {
    const SourceToken &token = tokens[index];
    const NameRule *rule = token.isIdentifier() ? context.rules.find(token.text) : nullptr;
    const std::string_view before = tokens[index - 1].text;
    if (!rule || !rule->replacement || rule->isScoped || context.facts.userNames.contains(token.text) ||
        before == "." || before == "->")
      continue;
    if (const std::string &header = context.rules.groups[rule->group].header; !header.empty()) headers.insert(header);
    edits.replace(tokens.range(index, index + 1), *rule->replacement);
  }
  return edits.text({0, static_cast<unsigned>(text.size())});
}

} // namespace cu2asc::host
