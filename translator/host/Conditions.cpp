#include "translator/host/Conditions.h"

namespace cu2asc::host {
namespace {

using namespace clang;

constexpr size_t kMaxSpellingLength = 400;

/// Invalid if the parse did not read the file.
SourceLocation locate(Spot spot, const ParsedUnit &parse, const Sources &sources) {
  const SourceManager &manager = parse.ast->getSourceManager();
  for (const FileID id : parse.log->files)
    if (sources.spelled(manager, manager.getLocForStartOfFile(id)).file == spot.file)
      return manager.getComposedLoc(id, spot.offset);
  return {};
}

const MacroInfo *macroAt(llvm::StringRef name, Spot spot, const ParsedUnit &parse, const Sources &sources) {
  Preprocessor &preprocessor = parse.ast->getPreprocessor();
  const IdentifierInfo *identifier = preprocessor.getIdentifierInfo(name);
  const SourceLocation location = identifier->hadMacroDefinition() ? locate(spot, parse, sources) : SourceLocation();
  return location.isValid() ? preprocessor.getMacroDefinitionAtLoc(identifier, location).getMacroInfo() : nullptr;
}

bool isUsers(const MacroInfo &macro, const ParsedUnit &parse, const Sources &sources) {
  const SourceManager &manager = parse.ast->getSourceManager();
  return sources.spelled(manager, macro.getDefinitionLoc()) ||
         (macro.getDefinitionLoc().isValid() && manager.isWrittenInCommandLineFile(macro.getDefinitionLoc()));
}

bool appendExpansion(llvm::StringRef name, Spot where, const ParsedUnit &parse, const Context &context,
                     std::vector<llvm::StringRef> &open, std::string &text) {
  const MacroInfo *macro = macroAt(name, where, parse, context.sources);
  if (name.starts_with("__") || (macro && (macro->isFunctionLike() || !isUsers(*macro, parse, context.sources))))
    return false;
  if (!macro || llvm::is_contained(open, name)) {
    text += name;
    return !context.rules.find(name) || open.size() == 1;
  }
  open.push_back(name);
  for (const Token &token : macro->tokens()) {
    if (token.hasLeadingSpace() && !text.empty()) text += ' ';
    if (token.is(tok::hashhash) || text.size() > kMaxSpellingLength) return false;
    if (!token.getIdentifierInfo())
      text += parse.ast->getPreprocessor().getSpelling(token);
    else if (!appendExpansion(token.getIdentifierInfo()->getName(), where, parse, context, open, text))
      return false;
  }
  open.pop_back();
  return true;
}

std::optional<std::string> expansionOf(llvm::StringRef name, Spot where, const ParsedUnit &parse,
                                       const Context &context) {
  std::vector<llvm::StringRef> open;
  std::string text;
  return appendExpansion(name, where, parse, context, open, text) ? std::optional(text) : std::nullopt;
}

/// A branch's condition for the output, with the GPU's own macros replaced by the values that they had.
class ConditionWriter {
public:
  ConditionWriter(Spot where, const Unit &unit, const Context &context)
      : where_(where), unit_(unit), context_(context) {}

  std::string write(const Directive &directive) {
    const Tokens &tokens = where_.file->tokens;
    const Spot at{where_.file, tokens[directive.first].offset};
    if (directive.name.ends_with("def"))
      return (directive.name.ends_with("ndef") ? "!" : "") + defined(tokens[directive.first + 2].text, at);
    std::string text;
    for (size_t index = directive.first + 2; index < directive.last; ++index) {
      const SourceToken &token = tokens[index];
      if (!text.empty() && tokens[index - 1].end() != token.offset) text += ' ';
      if (token.text == "defined") {
        const bool isBracketed = tokens[index + 1].text == "(";
        text += defined(tokens[index + 1 + isBracketed].text, at);
        index += isBracketed ? 3 : 1;
      } else {
        text += token.isIdentifier() ? value(token.text, at) : std::string(token.text);
      }
    }
    return text;
  }

  bool isWorthTesting() const { return canChange_ && isTestable_; }

private:
  const MacroInfo *deviceMacro(llvm::StringRef name, Spot at) const {
    return macroAt(name, at, unit_.parse, context_.sources);
  }

  bool isFixed(llvm::StringRef name, Spot at) const {
    const MacroInfo *macro = deviceMacro(name, at);
    if (const NameRule *rule = context_.rules.find(name); rule && rule->isVersionMacro) return true;
    return macro ? !isUsers(*macro, unit_.parse, context_.sources) : name.starts_with("__");
  }

  void noteTested(llvm::StringRef name, Spot at) {
    canChange_ = true;
    const MacroInfo *tested = deviceMacro(name, at),
                    *onHost = macroAt(name, where_, unit_.hostView(), context_.sources);
    isTestable_ &= tested == deviceMacro(name, where_) && !tested == !onHost;
    // One whose value comes from the GPU's own macros has another on the host.
    if (tested && unit_.hostParse) {
      const std::optional<std::string> spelling = expansionOf(name, where_, unit_.parse, context_);
      isTestable_ &= spelling && spelling == expansionOf(name, where_, *unit_.hostParse, context_);
    }
  }

  std::string defined(llvm::StringRef name, Spot at) {
    if (isFixed(name, at)) return deviceMacro(name, at) ? "1" : "0";
    noteTested(name, at);
    return "defined(" + name.str() + ")";
  }

  std::string value(llvm::StringRef name, Spot at) {
    if (!isFixed(name, at)) {
      noteTested(name, at);
      return name.str();
    }
    const MacroInfo *macro = deviceMacro(name, at);
    if (!macro) return "0";
    const bool isNumber = macro->getNumTokens() == 1 && macro->tokens()[0].isLiteral();
    return isNumber ? unit_.parse.ast->getPreprocessor().getSpelling(macro->tokens()[0]) : name.str();
  }

  Spot where_;
  const Unit &unit_;
  const Context &context_;
  bool canChange_ = false, isTestable_ = true;
};

bool isSkipped(SourceFile &file, unsigned from, unsigned to, const ParsedUnit &parse, const Sources &sources) {
  const SourceManager &manager = parse.ast->getSourceManager();
  return llvm::any_of(parse.log->skipped, [&](SourceRange range) {
    const Spot begin = sources.spelled(manager, range.getBegin());
    return begin.file == &file && begin.offset <= from && to < manager.getFileOffset(range.getEnd());
  });
}

std::string negated(const std::string &condition) {
  const bool isOneTerm = condition.find_first_of(" &|=<>") == std::string::npos;
  return !isOneTerm ? "!(" + condition + ")" : condition.starts_with('!') ? condition.substr(1) : "!" + condition;
}

} // namespace

std::string pinOutcome(const Conditional &conditional, Spot where, const Unit &unit, const Context &context) {
  SourceFile &file = *where.file;
  const auto offsetOf = [&](size_t branch) { return file.tokens[conditional.directives[branch]->first].offset; };
  if (conditional.isIncludeGuard ||
      (offsetOf(0) > 0 && isSkipped(file, offsetOf(0) - 1, offsetOf(0), unit.parse, context.sources)))
    return "";
  ConditionWriter writer(where, unit, context);
  std::vector<std::string> changes;
  for (size_t branch = 0; branch + 1 < conditional.directives.size() && conditional.directives[branch]->name != "else";
       ++branch) {
    const std::string condition = writer.write(*conditional.directives[branch]);
    const bool wasTaken = !isSkipped(file, offsetOf(branch), offsetOf(branch + 1), unit.parse, context.sources);
    changes.push_back(wasTaken ? negated(condition) : condition);
    if (wasTaken) break;
  }
  if (!writer.isWorthTesting()) return "";
  return "#if " + (changes.size() == 1 ? changes[0] : "(" + llvm::join(changes, ") || (") + ")") +
         "\n#error \"the device code was generated under other macros: translate again\"\n#endif\n";
}

std::optional<std::string> spellMacro(llvm::StringRef name, const MacroInfo &macro, Spot where, const Unit &unit,
                                      const Context &context) {
  if (macroAt(name, where, unit.parse, context.sources) != &macro ||
      !macroAt(name, where, unit.hostView(), context.sources))
    return std::nullopt;
  const std::optional<std::string> spelling = expansionOf(name, where, unit.hostView(), context);
  if (!spelling) return std::nullopt;
  // Brackets that do not pair would not pass through the pin's own macro, and a call may have been rewritten.
  const Tokens tokens(*spelling);
  for (size_t index = 0; index < tokens.size(); ++index) {
    const NameRule *rule = context.rules.find(tokens[index].text);
    const bool isBracket = tokens[index].text == "(" || tokens[index].text == ")";
    if ((isBracket && !tokens.partner(index)) || tokens[index].text == "_Pragma" ||
        (rule && (tokens.size() > 1 || rule->replacement == tokens[index].text)))
      return std::nullopt;
  }
  return renameIn(*spelling, context, where.file->headers);
}

} // namespace cu2asc::host
