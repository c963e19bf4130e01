#include "translator/host/Explain.h"

namespace cu2asc::host {
namespace {

std::string code(const std::string &text) { return text.empty() ? "nothing" : "`" + text + "`"; }

std::string callOf(const std::string &name, const CallRule &call) {
  return name + "(" + llvm::join(call.params, ", ") + ")";
}

std::string resultOf(const CallRule &call) {
  const std::string text = llvm::join(splitPattern(call.emit), "");
  return call.waitsForDevice ? "CU2ASC_WHEN_IDLE(" + text + ")" : text;
}

std::string codeList(const std::vector<std::string> &names) { return llvm::join(llvm::map_range(names, code), ", "); }

std::string sectionOf(const Rules &rules, size_t number) {
  const RuleGroup &group = rules.groups[number];
  std::string rows;
  std::vector<std::string> kept;
  for (const auto &[name, rule] : rules.names) {
    if (rule.group != number) continue;
    for (const CallRule &call : rule.calls)
      rows += "| " + code(callOf(name, call)) + " | " + code(resultOf(call)) + " |\n";
    if (rule.replacement == name)
      kept.push_back(name);
    else if (rule.replacement)
      rows += "| " + code(name) + (rule.calls.empty() ? "" : ", otherwise") + " | " + code(*rule.replacement) + " |\n";
  }
  std::string text = "\n## " + group.title + "\n\n" + group.note +
                     (group.header.empty() ? "" : " Header: " + code(group.header) + ".") + "\n";
  if (!rows.empty()) text += "\n| CUDA | Output |\n| --- | --- |\n" + rows;
  if (!kept.empty()) text += "\nKept as they are: " + codeList(kept) + ".\n";
  for (const Refusal &refusal : rules.refusals)
    if (refusal.group == number)
      text += "\nRefused" + (refusal.target.empty() ? "" : " under `--target " + refusal.target + "`") + ", as " +
              refusal.why + ": " + codeList(refusal.names) + ".\n";
  for (const Refusal &substitute : rules.substitutes)
    if (substitute.group == number)
      text +=
          "\nUnder `--target " + substitute.target + "`, " + substitute.why + ": " + codeList(substitute.names) + ".\n";
  return text;
}

} // namespace

std::string explainName(const Rules &rules, std::string_view name) {
  const std::string title(name);
  std::string text;
  if (const NameRule *rule = rules.find(name)) {
    for (const CallRule &call : rule->calls) {
      text += callOf(title, call) + " becomes " + code(resultOf(call)) + "\n";
      if (!call.why.empty()) text += "  why: " + call.why + "\n";
      if (!call.exampleIn.empty())
        text += "  example: " + code(call.exampleIn) + " gives " + code(call.exampleOut) + "\n";
    }
    if (rule->replacement == title)
      text += title + " keeps its name in host code\n";
    else if (rule->replacement)
      text += (rule->calls.empty() ? "" : "Any other use of ") + title + " becomes " + code(*rule->replacement) + "\n";
    const RuleGroup &group = rules.groups[rule->group];
    if (!group.header.empty()) text += "  header: " + group.header + "\n";
    if (!group.note.empty()) text += "  note: " + group.note + "\n";
  }
  for (const Refusal &substitute : rules.substitutes)
    if (llvm::is_contained(substitute.names, name))
      text += "  under --target " + substitute.target + ": " + substitute.why + "\n";
  for (const char *target : {"a2", "950"})
    if (const Refusal *refusal = rules.findRefusal(name, target))
      return text + title + " is refused" + (refusal->target.empty() ? "" : " under --target " + refusal->target) +
             ": " + refusal->why + "\n";
  return text;
}

std::string supportTable(const Rules &rules) {
  std::string page = "# The CUDA host API\n\nWhat each CUDA name becomes in host code; [host-code.md](host-code.md) "
                     "explains the rules.\n"
                     "`cu2asc explain --table` prints this page from `rules/host/`.\n";
  for (size_t number = 0; number < rules.groups.size(); ++number) page += sectionOf(rules, number);
  return page;
}

} // namespace cu2asc::host
