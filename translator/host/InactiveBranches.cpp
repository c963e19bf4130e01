#include "translator/host/InactiveBranches.h"

#include "translator/host/Context.h"

namespace cu2asc::host {
namespace {

/// The X of `#ifdef X`, `#if defined(X)` or `#if X`, or of the `#ifndef X` before an `#else`; else empty.
std::string_view enablingMacro(const Tokens &tokens, const Conditional &conditional, const Directive &branch) {
  const bool isElse = branch.name == "else";
  const Directive &test = isElse ? *conditional.directives.front() : branch;
  std::vector<std::string_view> words;
  for (size_t index = test.first + 2; index < test.last; ++index)
    if (!llvm::is_contained({"defined", "(", ")"}, tokens[index].text)) words.push_back(tokens[index].text);
  const bool hasNot = !words.empty() && words.front() == "!";
  if (words.size() != 1U + hasNot || (hasNot || test.name.ends_with("ndef")) != isElse) return {};
  return llvm::isAlpha(words.back().front()) ? words.back() : std::string_view();
}

/// Why the token keeps its branch from being built; empty if it does not.
std::string findProblem(const Tokens &tokens, size_t index, const Context &context) {
  const SourceToken &token = tokens[index];
  if (token.directive >= 0 || !token.isIdentifier()) return "";
  if (token.text == "__global__" || token.text == "__device__" || token.text == "__constant__" ||
      token.text == "__managed__") {
    size_t end = index;
    while (end < tokens.size() && tokens[end].text != ";" && tokens[end].text != "{" && tokens[end].text != "(") ++end;
    // A kernel's declaration is translated, and a qualifier by itself is part of an active function.
    if (tokens[end].text == "(") end = tokens.partner(end).value_or(end) + 1;
    const bool isOnlyDeclared = token.text == "__global__" && tokens[end].text == ";";
    const bool standsAlone =
        tokens[index + 1].directive >= 0 || (tokens[index + 1].text == "__host__" && tokens[index + 2].directive >= 0);
    return isOnlyDeclared || standsAlone ? "" : "the device code in this inactive branch is not translated";
  }
  if (context.facts.managedNames.contains(token.text))
    return "this use of a managed variable in an inactive branch is not translated";
  const bool isRefused =
      !context.facts.userNames.contains(token.text) && context.rules.findRefusal(token.text, context.program.target);
  return isRefused ? "'" + std::string(token.text) + "' in this inactive branch has no translation" : "";
}

/// Whether the kernel that the token starts ends in the same branch. Another head may share its body.
bool endsInItsBranch(const SourceFile &file, size_t index) {
  const Tokens &tokens = file.tokens;
  size_t end = index;
  while (end < tokens.size() && tokens[end].text != ";" && tokens[end].text != "{") ++end;
  if (tokens[end].text == "{") end = tokens.partner(end).value_or(tokens.size());
  return end < tokens.size() && file.branchAround(tokens[end].offset) == file.branchAround(tokens[index].offset);
}

} // namespace

std::set<std::string> macrosThatHideKernels(const Sources &sources) {
  std::set<std::string> macros;
  for (const SourceFile &file : sources.files) {
    for (const auto [index, token] : llvm::enumerate(file.tokens.all())) {
      if (file.isActive[index] || token.text != "__global__" || !file.branchAround(token.offset)) continue;
      if (token.directive < 0 && !endsInItsBranch(file, index)) continue;
      const std::string_view macro =
          enablingMacro(file.tokens, *file.conditionalsAround(token.offset).back(), *file.branchAround(token.offset));
      if (!macro.empty()) macros.emplace(macro);
    }
  }
  return macros;
}

void addInactiveNames(const Sources &sources, const Rules &rules, Facts &facts) {
  for (const SourceFile &file : sources.files)
    for (const auto [index, token] : llvm::enumerate(file.tokens.all()))
      if ((!file.isActive[index] || token.directive >= 0) && token.isIdentifier() && rules.find(token.text) &&
          !facts.userNames.contains(token.text))
        facts.cudaNames.emplace(token.text);
}

void guardInactiveBranches(Context &context) {
  for (SourceFile &file : context.sources.files) {
    std::set<const Directive *> guarded;
    for (const auto [index, token] : llvm::enumerate(file.tokens.all())) {
      const std::string problem = file.isActive[index] ? "" : findProblem(file.tokens, index, context);
      if (problem.empty() || file.edits.isReplaced(token.offset) || file.dependsOnArchitecture(token.offset)) continue;
      const Directive *branch = file.branchAround(token.offset);
      if (!guarded.insert(branch).second) continue;
      context.report.diagnostics.add("inactive-branch", file.placeAt(token.offset), problem);
      file.edits.insertLines(
          branch ? file.tokens.lines(*branch).end : file.tokens.lineStart(0),
          "#error \"cu2asc: this was inactive at translation; translate again with the macros that select it\"\n");
    }
  }
}

} // namespace cu2asc::host
