// k<<<grid, block>>>(a)  =>  k(cu2asc::Launch(grid, block), a)
#include "translator/frontend/Respell.h"
#include "translator/host/Context.h"

namespace cu2asc::host {
namespace {

bool endsName(const Tokens &tokens, size_t index) {
  const std::string_view text = tokens[index].text;
  return tokens[index].isIdentifier() && text != "return" && text != "else" && text != "do" &&
         tokens[index - 1].text != "define";
}

/// The first token of the postfix expression whose last token is `index`.
size_t calleeStart(const Tokens &tokens, size_t index) {
  while (index > 0 && index < tokens.size()) {
    const std::string_view text = tokens[index].text;
    if (text == ")" || text == "]" || text.ends_with('>')) {
      const size_t open = (text.ends_with('>') ? tokens.anglePartner(index) : tokens.partner(index)).value_or(index);
      if (text == ")" && !endsName(tokens, open - 1) && tokens[open - 1].text != ">") return open;
      index = open - 1;
      continue;
    }
    const std::string_view joint = tokens[index - 1].text;
    if (joint != "::" && joint != "." && joint != "->" && joint != "##") break;
    if (joint == "::" && !endsName(tokens, index - 2) && tokens[index - 2].text != ">") return index - 1;
    index -= 2;
  }
  return index;
}

/// From the end of the token before, if only blanks are between.
unsigned skipBlanksBack(const SourceFile &file, unsigned offset) {
  const size_t last = file.text.find_last_not_of(" \t", offset - 1);
  return file.text[last] == '\n' ? offset : last + 1;
}

unsigned skipBlanks(const SourceFile &file, unsigned offset) { return file.text.find_first_not_of(" \t", offset); }

void rewriteLaunch(SourceFile &file, const Chevrons &chevrons, Context &context) {
  const Tokens &tokens = file.tokens;
  const Spot spot{&file, chevrons.open[0]};
  if (file.edits.isReplaced(spot.offset)) return;
  file.headers.insert("cu2asc/launch.h");
  const unsigned end = chevrons.close[2] + 1;
  const size_t open = spot.tokenIndex(), arguments = tokens.indexAt(end);
  const ByteRange opening{skipBlanksBack(file, spot.offset), skipBlanks(file, chevrons.open[2] + 1)};
  const ByteRange closing{skipBlanksBack(file, chevrons.close[0]), end};

  if (context.facts.indirectLaunches.contains(spot)) {
    if (context.facts.directLaunches.contains(spot))
      return context.refuse("host-construct", spot, "this macro launches both kernels and pointers to kernels");
    const ByteRange callee{tokens[calleeStart(tokens, open - 1)].offset, opening.begin};
    const std::string pointer = file.edits.text(callee);
    file.edits.replace({callee.begin, opening.end}, "cu2asc::Launch(");
    return file.edits.replace(closing, ").through(" + renameIn(pointer, context, file.headers) + ")");
  }
  const bool startsMacro =
      tokens[open].directive >= 0 && !endsName(tokens, open - 1) && !tokens[open - 1].text.ends_with('>');
  file.edits.replace({startsMacro ? spot.offset : opening.begin, opening.end}, "(cu2asc::Launch(");
  // A macro may hold only the chevrons, and leave the arguments to its user.
  if (tokens[arguments].text != "(" ||
      (tokens[open].directive >= 0 && tokens[arguments].directive != tokens[open].directive))
    return file.edits.replace(closing, ") CU2ASC_ARGUMENTS");
  file.edits.replace(closing, ")");
  const SourceToken &first = tokens[arguments + 1];
  const unsigned afterParenthesis = tokens[arguments].end();
  const bool staysOnLine = skipBlanks(file, afterParenthesis) == first.offset;
  const bool mayBeEmpty = first.text == "__VA_ARGS__" && tokens[arguments + 2].text == ")";
  const bool breaksBefore = skipBlanks(file, end) != tokens[arguments].offset;
  const std::string comma = first.text == ")" ? "" : ",";
  if (breaksBefore) file.edits.insert(end, comma);
  file.edits.replace({breaksBefore ? tokens[arguments].offset : end, staysOnLine ? first.offset : afterParenthesis},
                     (breaksBefore ? "" : comma + (staysOnLine && !comma.empty() ? " " : "")) +
                         (mayBeEmpty && staysOnLine ? "##" : ""));
}

/// The parameter list of the declaration that goes on from `index`: its last brackets that belong to no attribute.
std::optional<size_t> findParameters(const Tokens &tokens, size_t index) {
  const int directive = tokens[index].directive;
  std::optional<size_t> found;
  for (; index < tokens.size() && tokens[index].text != ";" && tokens[index].text != "{"; ++index) {
    if (tokens[index].directive != directive) break;
    if (tokens[index].text != "(") continue;
    const std::string_view before = tokens[index - 1].text;
    if (!(before.starts_with("__") && before.ends_with("__")) && before != "noexcept") found = index;
    index = tokens.partner(index).value_or(tokens.size());
  }
  return found;
}

/// Kernels' declarations, explicit instantiations among them, which the AST does not show.
std::set<size_t> findKernelDeclarations(SourceFile &file, const Facts &facts) {
  const Tokens &tokens = file.tokens;
  std::set<size_t> lists;
  for (auto spot = facts.kernelParameterLists.lower_bound({&file, 0});
       spot != facts.kernelParameterLists.end() && spot->file == &file; ++spot)
    lists.insert(spot->tokenIndex());
  for (size_t index = 0; index < tokens.size(); ++index) {
    const bool isInstantiation = tokens[index].text == "template" && tokens[index + 1].isIdentifier() &&
                                 !llvm::is_contained({".", "->", "::"}, tokens[index - 1].text);
    if (!isInstantiation && (tokens[index].text != "__global__" || tokens[index - 1].text == "define")) continue;
    const std::optional<size_t> list = findParameters(tokens, index);
    if (!list) continue;
    const size_t name =
        tokens[*list - 1].text.ends_with('>') ? tokens.anglePartner(*list - 1).value_or(*list) - 1 : *list - 1;
    // In an active declaration, the brackets may be those of a macro that writes the rest.
    const bool isUnseen = !file.isActive[index] || tokens[index].directive >= 0;
    if (facts.kernelNames.contains(tokens[name].text) || (!isInstantiation && isUnseen)) lists.insert(*list);
  }
  return lists;
}

void pointToKernel(Span name) {
  const Tokens &tokens = name.file->tokens;
  Edits &edits = name.file->edits;
  if (edits.isReplaced(name.range.begin)) return;
  size_t before = name.start().tokenIndex() - 1;
  while (tokens[before].text == "(") --before;
  if (tokens[before].text == "&") edits.replace(tokens.range(before, before + 1), "");
  edits.insert(name.range.begin, "cu2asc::kernelPointer<");
  edits.insert(name.range.end, ">");
  name.file->headers.insert("cu2asc/kernel_pointers.h");
}

} // namespace

void addLaunchParameter(Spot list, const std::string &name) {
  const Tokens &tokens = list.file->tokens;
  const size_t open = list.tokenIndex();
  if (list.file->edits.isReplaced(list.offset)) return;
  const bool isVoid = tokens[open + 1].text == "void" && tokens[open + 2].text == ")";
  const bool isLast = isVoid || tokens[open + 1].text == ")";
  const bool spaced = !isLast && tokens[open + 1].offset == tokens[open].end();
  list.file->edits.replace(tokens.range(open, open + 1 + isVoid), "(const cu2asc::Launch &" + name +
                                                                      (isLast   ? ""
                                                                       : spaced ? ", "
                                                                                : ","));
  list.file->headers.insert("cu2asc/launch.h");
}

void rewriteLaunches(Context &context) {
  for (const Span &name : llvm::make_second_range(context.facts.kernelValues)) pointToKernel(name);
  for (SourceFile &file : context.sources.files) {
    for (const size_t list : findKernelDeclarations(file, context.facts))
      addLaunchParameter({&file, file.tokens[list].offset}, "");
    for (const Chevrons &chevrons : findLaunches(file.tokens)) rewriteLaunch(file, chevrons, context);
  }
}

} // namespace cu2asc::host
