#include "translator/host/ExpandMacros.h"

#include "translator/host/Context.h"

namespace cu2asc::host {
namespace {

using namespace clang;

/// The arguments on one line each, without comments. The last takes the rest.
std::vector<std::string> argumentsOf(const Tokens &tokens, size_t open, size_t close, size_t count) {
  std::vector<std::string> arguments(1);
  int depth = 0;
  for (size_t index = open + 1; index < close; ++index) {
    depth += (tokens[index].text == "(") - (tokens[index].text == ")");
    if (tokens[index].text == "," && depth == 0 && arguments.size() < count) {
      arguments.emplace_back();
      continue;
    }
    if (!arguments.back().empty() && tokens[index - 1].end() != tokens[index].offset) arguments.back() += ' ';
    arguments.back() += tokens[index].text;
  }
  arguments.resize(std::max<size_t>(count, 1));
  return arguments;
}

std::string substitute(const MacroInfo &macro, const std::vector<std::string> &arguments,
                       const Preprocessor &preprocessor) {
  std::string text;
  const llvm::ArrayRef<Token> body = macro.tokens();
  for (size_t index = 0; index < body.size(); ++index) {
    const auto follows = [&](tok::TokenKind kind) { return index > 0 && body[index - 1].is(kind); };
    const bool isOperator = body[index].is(tok::hashhash) || (body[index].is(tok::hash) && macro.isFunctionLike());
    if (body[index].hasLeadingSpace() && !text.empty() && !body[index].is(tok::hashhash) && !follows(tok::hashhash) &&
        !follows(tok::hash))
      text += ' ';
    if (isOperator) continue;
    const int parameter = body[index].getIdentifierInfo() ? macro.getParameterNum(body[index].getIdentifierInfo()) : -1;
    const std::string piece = parameter < 0        ? preprocessor.getSpelling(body[index])
                              : follows(tok::hash) ? host::quoted(arguments[parameter])
                                                   : arguments[parameter];
    if (piece.empty() && follows(tok::hashhash) && text.ends_with(',')) text.pop_back();
    // Two operators that meet must not become one.
    const auto isSign = [](char character) { return llvm::StringRef("+-<>=&|*/:!").contains(character); };
    if (!follows(tok::hashhash) && !piece.empty() && !text.empty() && isSign(text.back()) && isSign(piece.front()))
      text += ' ';
    text += piece;
  }
  return text;
}

/// An argument is expanded before it is substituted, which matters if the body pastes it through another macro.
void expandNames(std::vector<std::string> &arguments, const MacroInfo &macro, SourceLocation where,
                 Preprocessor &preprocessor) {
  const llvm::ArrayRef<Token> body = macro.tokens();
  const auto definitionOf = [&](const IdentifierInfo *name) {
    return name ? preprocessor.getMacroDefinitionAtLoc(name, where).getMacroInfo() : nullptr;
  };
  const bool pastesIndirectly = llvm::any_of(body, [&](const Token &token) {
    const MacroInfo *inner = definitionOf(token.getIdentifierInfo());
    return inner &&
           llvm::any_of(inner->tokens(), [](const Token &part) { return part.isOneOf(tok::hash, tok::hashhash); });
  });
  if (!pastesIndirectly || llvm::any_of(body, [](const Token &token) { return token.is(tok::hashhash); })) return;
  constexpr int kMaxDepth = 8;
  for (std::string &argument : arguments)
    for (int depth = 0; depth < kMaxDepth; ++depth)
      if (const MacroInfo *inner = definitionOf(preprocessor.getIdentifierInfo(argument));
          inner && inner->isObjectLike())
        argument = substitute(*inner, {}, preprocessor);
}

/// Gives false if the use is not all in plain sight.
bool expand(Span use, const PreprocessorLog::Expansion &expansion, Preprocessor &preprocessor, Edits &edits) {
  const Tokens &tokens = use.file->tokens;
  const size_t name = use.start().tokenIndex();
  const MacroInfo &macro = *expansion.macro;
  const std::optional<size_t> last = macro.isObjectLike() ? name : tokens.partner(name + 1);
  if (!last) return false;
  for (size_t index = name; index <= *last; ++index)
    if (tokens[index].directive >= 0) return false;
  std::vector<std::string> arguments = argumentsOf(tokens, name + 1, *last, macro.getNumParams());
  expandNames(arguments, macro, expansion.range.getBegin(), preprocessor);
  const ByteRange range = tokens.range(name, *last + 1);
  edits.replace(range,
                substitute(macro, arguments, preprocessor) + std::string(llvm::count(tokens.text(range), '\n'), '\n'));
  return true;
}

} // namespace

std::vector<Span> expandMacros(const std::vector<Span> &uses, const std::deque<Unit> &units, const Sources &sources,
                               SourceOverrides &overrides) {
  std::map<Spot, Span> pending;
  for (const Span &use : uses) pending[use.start()] = use;
  std::map<const SourceFile *, Edits> edits;
  for (const Unit &unit : units) {
    for (const ParsedUnit *parse : {&unit.parse, &unit.hostView()}) {
      for (const PreprocessorLog::Expansion &expansion : parse->log->expansions) {
        const SourceLocation start = expansion.range.getBegin();
        const auto use =
            start.isFileID() ? pending.find(sources.spelled(parse->ast->getSourceManager(), start)) : pending.end();
        if (use == pending.end()) continue;
        const SourceFile *file = use->first.file;
        if (expand(use->second, expansion, parse->ast->getPreprocessor(),
                   edits.try_emplace(file, file->tokens).first->second))
          pending.erase(use);
      }
    }
  }
  for (const auto &[file, changes] : edits)
    overrides[std::filesystem::weakly_canonical(file->path)] =
        changes.text({0, static_cast<unsigned>(file->text.size())});
  return {llvm::make_second_range(pending).begin(), llvm::make_second_range(pending).end()};
}

} // namespace cu2asc::host
