/// `cu2asc explain`
#include "translator/host/Explain.h"

#include "common/Resources.h"
#include "translator/cli/Command.h"
#include "translator/report/Print.h"

#include <CLI/CLI.hpp>
#include <iostream>
#include <llvm/ADT/StringExtras.h>

namespace cu2asc::cli {
namespace {

struct Options {
  std::string name;
  std::vector<std::filesystem::path> ruleFiles;
  bool printsTable = false;
  bool printsDiagnostics = false;
};

std::string explainDeviceFunction(const std::string &name) {
  for (const nlohmann::json &file : loadRuleFolder("device"))
    for (const nlohmann::json &entry : file.value("functions", nlohmann::json::array()))
      if (entry.value("cuda", "") == name) return name + " in device code follows this rule:\n" + jsonText(entry);
  return "";
}

/// Empty if nothing is close.
std::string suggest(llvm::StringRef name, const host::Rules &rules) {
  unsigned fewest = 3;
  std::string closest;
  const auto consider = [&](const std::string &candidate) {
    const unsigned edits = name.edit_distance_insensitive(candidate, true, fewest);
    if (edits < fewest) std::tie(fewest, closest) = std::tie(edits, candidate);
  };
  for (const DiagnosticKind &kind : diagnosticKinds()) consider(kind.id);
  for (const auto &[candidate, rule] : rules.names) consider(candidate);
  return closest.empty() ? "" : "; did you mean '" + closest + "'?";
}

std::string diagnosticTables() {
  const auto cell = [](const std::string &text) {
    std::string escaped;
    for (const char character : text)
      escaped += (llvm::StringRef("\\|<*_`").contains(character) ? "\\" : "") + std::string{character};
    return escaped;
  };
  std::string page =
      "# Diagnostics\n\n`cu2asc explain --diagnostics` writes this page, and `cu2asc explain ID` shows one row.\n";
  for (const auto &[severity, title] :
       {std::pair(Severity::Error, "Errors"), {Severity::Warning, "Warnings"}, {Severity::Remark, "Remarks"}}) {
    std::set<std::string> rows;
    for (const DiagnosticKind &kind : diagnosticKinds())
      if (kind.severity == severity)
        rows.insert("| `" + kind.id + "` | " + cell(kind.cause) + " | " + cell(kind.fix) + " |\n");
    page += std::string("\n## ") + title + "\n\n| Id | Cause | Fix |\n| --- | --- | --- |\n" + llvm::join(rows, "");
  }
  return page;
}

std::string explain(const Options &options, Diagnostics &diagnostics) {
  if (options.printsDiagnostics) return diagnosticTables();
  const std::optional<host::Rules> rules = host::loadRules(options.ruleFiles, diagnostics);
  if (!rules) return "";
  if (options.printsTable) return host::supportTable(*rules);
  if (options.name.empty()) {
    std::string list;
    for (const DiagnosticKind &kind : diagnosticKinds()) list += kind.id + ": " + kind.cause + "\n";
    return list;
  }
  if (const DiagnosticKind *kind = findDiagnosticKind(options.name))
    return kind->id + " (" + std::string(toString(kind->severity)) + ")\n  cause: " + kind->cause +
           "\n  fix: " + kind->fix + "\n";
  const std::string text = host::explainName(*rules, options.name) + explainDeviceFunction(options.name);
  if (text.empty())
    diagnostics.add("usage", {},
                    "'" + options.name + "' is neither a diagnostic nor a name with a rule" +
                        suggest(options.name, *rules));
  return text;
}

Action declareOptions(CLI::App &app) {
  const auto options = std::make_shared<Options>();
  CLI::Option *name =
      app.add_option("ID", options->name, "A diagnostic's id or a CUDA name; without one, all ids are listed");
  app.add_flag("--table", options->printsTable, "Print all host rules as Markdown")->excludes(name);
  app.add_flag("--diagnostics", options->printsDiagnostics, "Print all diagnostics as Markdown")->excludes(name);
  app.add_option("--rules", options->ruleFiles, "Add host rules of your own")
      ->type_name("FILE")
      ->allow_extra_args(false);
  return [options](const std::vector<std::string> &) {
    Report report;
    std::cout << explain(*options, report.diagnostics);
    return report.diagnostics.hasErrors() ? finishCommand(report, {}) : 0;
  };
}

const bool kRegistered =
    registerCommand({"explain", "Explain a diagnostic, or show the rule for a CUDA name", declareOptions});

} // namespace
} // namespace cu2asc::cli
