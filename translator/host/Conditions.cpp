#include "translator/host/Conditions.h"

namespace cu2asc::host {
namespace {

using namespace clang;

constexpr size_t kMaxSpellingLength = 400;
constexpr size_t kMaxPinnedLength = 80;
constexpr size_t kMaxMacrosInAPin = 64;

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
    // The version macros are all one number, under a name of ours.
    if (const IdentifierInfo *alias = macro->getNumTokens() == 1 ? macro->tokens()[0].getIdentifierInfo() : nullptr;
        alias && alias->getName().starts_with("__CU2ASC"))
      return value(alias->getName(), at);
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

/// Whether the macro's body, written out as another macro's argument, is sure to expand as the macro does.
bool canRepeat(const MacroInfo &macro, Spot where, const ParsedUnit &parse, const Context &context,
               std::vector<const MacroInfo *> &seen) {
  seen.push_back(&macro);
  int depth = 0;
  for (const Token &token : macro.tokens()) {
    depth += token.is(tok::l_paren) - token.is(tok::r_paren);
    if (depth < 0 || token.isOneOf(tok::hash, tok::hashhash, tok::lesslessless)) return false;
    if (!token.getIdentifierInfo()) continue;
    const llvm::StringRef name = token.getIdentifierInfo()->getName();
    const NameRule *rule = context.rules.find(name);
    if (name == "_Pragma" || name == "__COUNTER__" ||
        (rule && (!rule->calls.empty() || context.facts.userNames.contains(name))))
      return false;
    const MacroInfo *inner = macroAt(name, where, parse, context.sources);
    if (!inner || !isUsers(*inner, parse, context.sources)) continue;
    if (inner == seen.front() || seen.size() > kMaxMacrosInAPin) return false;
    if (!llvm::is_contained(seen, inner) && !canRepeat(*inner, where, parse, context, seen)) return false;
  }
  return depth == 0;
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

std::string pinMacro(llvm::StringRef name, const MacroInfo &used, Spot where, const Unit &unit,
                     const Context &context) {
  const ParsedUnit &host = unit.hostView();
  const MacroInfo *macro = macroAt(name, where, host, context.sources);
  if (!macro || macro->isVariadic() || macroAt(name, where, unit.parse, context.sources) != &used) return "";
  std::string body;
  for (const Token &token : macro->tokens())
    body += (token.hasLeadingSpace() && !body.empty() ? " " : "") + host.ast->getPreprocessor().getSpelling(token);
  // Only its pin would show a change to one from the command line. A long one in a file is code, not a setting.
  const bool isInFile =
      static_cast<bool>(context.sources.spelled(host.ast->getSourceManager(), macro->getDefinitionLoc()));
  std::vector<const MacroInfo *> seen;
  if ((isInFile && body.size() > kMaxPinnedLength) || !canRepeat(*macro, where, host, context, seen)) return "";

  std::vector<llvm::StringRef> parameters;
  for (const IdentifierInfo *parameter : macro->params()) parameters.push_back(parameter->getName());
  const std::string use = name.str() + (macro->isFunctionLike() ? "(" + llvm::join(parameters, ", ") + ")" : "");
  return "CU2ASC_PIN_MACRO(" + use + ", " + renameIn(body, context, where.file->headers) + ");\n";
}

} // namespace cu2asc::host
