#include "translator/host/Context.h"

namespace cu2asc::host {

const Unit &Context::unitOf(const clang::Decl &declaration) const {
  const clang::ASTContext *ast = &declaration.getASTContext();
  return *llvm::find_if(units, [&](const Unit &unit) {
    return &unit.parse.ast->getASTContext() == ast || &unit.hostView().ast->getASTContext() == ast;
  });
}

void Context::refuse(const std::string &id, Spot where, const std::string &message) {
  report.diagnostics.add(id, where.place(), message);
  const Tokens &tokens = where.file->tokens;
  const int directive = tokens[where.tokenIndex()].directive;
  const unsigned offset = directive < 0 ? where.offset : tokens[tokens.directives()[directive].first].offset;
  where.file->edits.insertLines(offset, "#error " + host::quoted("cu2asc: " + message) + "\n");
}

std::string survivingDirectives(Span span) {
  const Tokens &tokens = span.file->tokens;
  std::string lines;
  bool matters = false;
  int depth = 0;
  for (size_t index = tokens.indexAt(span.range.begin); index < tokens.size() && tokens[index].offset < span.range.end;
       ++index) {
    if (tokens[index].directive < 0) continue;
    const Directive &directive = tokens.directives()[tokens[index].directive];
    index = directive.last - 1;
    const bool defines = directive.name == "define" || directive.name == "undef";
    const bool continues = directive.name.starts_with("el") || directive.name == "endif";
    if (!defines && !continues && !directive.name.starts_with("if")) continue;
    matters |= defines || (continues && depth == 0);
    depth += directive.name.starts_with("if") - (directive.name == "endif");
    lines += tokens.text(tokens.lines(directive));
  }
  return matters || depth != 0 ? lines : "";
}

std::string shielded(const std::string &code, const std::set<std::string> &macros) {
  std::string before, after;
  for (const std::string &name : macros) {
    before += "#pragma push_macro(\"" + name + "\")\n#undef " + name + "\n";
    after += "#pragma pop_macro(\"" + name + "\")\n";
  }
  return before + code + after;
}

std::string quoted(std::string_view text) {
  std::string literal = "\"";
  llvm::raw_string_ostream(literal).write_escaped(text);
  return literal + '"';
}

} // namespace cu2asc::host
