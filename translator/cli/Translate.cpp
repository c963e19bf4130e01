/// `cu2asc translate`
#include "translator/cli/Project.h"
#include "translator/cli/Reports.h"
#include "translator/cli/StatusLine.h"
#include "translator/report/Diff.h"
#include "translator/report/Escape.h"
#include "translator/report/Print.h"

#include <CLI/CLI.hpp>
#include <iostream>
#include <unistd.h>

namespace cu2asc::cli {
namespace {

namespace fs = std::filesystem;

struct Options {
  ProgramOptions program;
  TranslateOptions translate;
  fs::path output;
  bool showsDiff = false;
  bool force = false;
  std::string colour = "auto";
};

std::string diffOf(Translation &translation, const Options &options) {
  std::vector<fs::path> leftOut;
  const std::string patch = patchFor(translation.files, translation.root, leftOut);
  for (const fs::path &path : leftOut)
    translation.report.diagnostics.add("left-out-of-diff", {path.string()}, "the diff does not replace this file");
  const bool isColoured = options.colour == "always" ||
                          (options.colour == "auto" && isTerminal(STDOUT_FILENO) && std::getenv("NO_COLOR") == nullptr);
  return isColoured ? colourPatch(patch) : isatty(STDOUT_FILENO) != 0 ? forTerminal(patch) : patch;
}

std::string summaryOf(const Translation &translation, const fs::path &output) {
  std::string text;
  for (const KernelReport &kernel : translation.report.kernels) {
    text +=
        "kernel " + kernel.name + ": " + std::string(kernel.isHandWritten ? "hand-written" : toString(kernel.lowering));
    for (const std::string &launcher : kernel.cLaunchers)
      text += (&launcher == kernel.cLaunchers.data() ? "; from C, " : ", ") + launcher;
    text += '\n';
  }
  return text + std::string(toString(translation.report.verdict)) +
         (output.empty() ? "; pass -o DIR to write the files\n"
                         : ": " + std::to_string(translation.files.size()) + " files in " + output.string() + '\n');
}

int translate(const Options &options, const ReportPaths &reports, Diagnostics problems) {
  const std::string name = nameOfInput(options.program.flags.sources);
  Translation translation;
  if (const auto program = problems.hasErrors() ? std::nullopt : options.program.collect(problems)) {
    const StatusLine status(name);
    translation = translateProgram(*program, options.translate);
  }
  Report &report = translation.report;
  report.diagnostics.append(problems);
  // Before anything is written, since the output may go into the folder that the diff is about.
  const std::string diff = options.showsDiff ? diffOf(translation, options) : "";
  bool hasFiles = !translation.files.empty();
  if (hasFiles && !options.output.empty())
    hasFiles = writeTranslation(translation, options.output, options.force, report.diagnostics);
  if (!hasFiles) report.verdict = Verdict::Refused;
  printDiagnostics(std::cerr, report.diagnostics);
  const int status = writeReports({{.name = name, .report = report, .files = translation.files}}, reports, false);
  if (hasFiles && status == exitCode(report.verdict))
    std::cout << (options.showsDiff ? diff : summaryOf(translation, options.output));
  return status;
}

void addOptions(CLI::App &app, Options &options) {
  addProgramOptions(app, options.program);
  addTorchOption(app, options.program);
  app.add_option("-o", options.output, "Write the translation to this folder")
      ->type_name("DIR")
      ->check([](const std::string &path) { return path.empty() ? "the path is empty" : ""; });
  app.add_flag("--diff", options.showsDiff, "Print the translation as a patch for git apply");
  app.add_option("--color", options.colour, "Whether the diff is coloured; by default, on a terminal")
      ->check(CLI::IsMember({"auto", "always", "never"}));
  app.add_flag("--force", options.force, "Replace files in the output that were edited");
  app.add_flag("--keep-going", options.translate.keepGoing,
               "Write what can be translated, and mark the rest with #error");
  addTranslateOptions(app, options.translate);
}

struct CommandLine {
  Options options;
  ReportPaths reports;
  fs::path project;
};

int run(CommandLine &given, const CLI::App &app) {
  if (!chooseProject(given.project, given.options.program)) return translate(given.options, given.reports, {});
  Diagnostics problems;
  Options options;
  if (const std::optional<ProjectFile> project = enterProject(given.project, problems))
    parseWithProject([&](CLI::App &parser) { addOptions(parser, options); }, project->sources,
                     {project->options, project->translateOptions}, app, given.project, problems);
  return translate(options, given.reports, problems);
}

Action declareOptions(CLI::App &app) {
  const auto given = std::make_shared<CommandLine>();
  addOptions(app, given->options);
  addProjectOption(app, given->project);
  addReportOptions(app, given->reports);
  return [given, &app](const std::vector<std::string> &) { return run(*given, app); };
}

const bool kRegistered = registerCommand({"translate", "Translate CUDA into Ascend C", declareOptions});

} // namespace
} // namespace cu2asc::cli
