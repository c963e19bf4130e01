/// `cu2asc translate`
#include "common/Files.h"
#include "translator/cli/Options.h"
#include "translator/report/Diff.h"
#include "translator/report/Print.h"

#include <CLI/CLI.hpp>
#include <iostream>

namespace cu2asc::cli {
namespace {

namespace fs = std::filesystem;

struct Options {
  ProgramOptions program;
  TranslateOptions translate;
  fs::path output, json;
  bool showsDiff = false;
  bool force = false;
};

void printDiff(const Translation &translation) {
  for (const OutputFile &file : translation.files) {
    if (file.source.empty()) continue;
    const fs::path original = file.path.parent_path() / file.source.filename();
    std::cout << unifiedDiff("a/" + original.string(), readFile(file.source).value_or(""), "b/" + file.path.string(),
                             file.bytes);
  }
}

void printSummary(const Translation &translation, const fs::path &output) {
  for (const KernelReport &kernel : translation.report.kernels)
    std::cout << "kernel " << kernel.name << ": " << toString(kernel.lowering) << '\n';
  std::cout << toString(translation.report.verdict);
  if (output.empty())
    std::cout << "; pass -o DIR to write the files\n";
  else
    std::cout << ": " << translation.files.size() << " files in " << output.string() << '\n';
}

int translate(const Options &options) {
  Translation translation;
  Report &report = translation.report;
  if (const std::optional<Program> program = options.program.collect(report.diagnostics))
    translation = translateProgram(*program, options.translate);
  bool hasFiles = !translation.files.empty();
  if (hasFiles && !options.output.empty())
    hasFiles = writeTranslation(translation, options.output, options.force, report.diagnostics);
  if (!hasFiles) report.verdict = Verdict::Refused;
  const int status = finishCommand(report, options.json);
  if (hasFiles && options.showsDiff) printDiff(translation);
  if (hasFiles && !options.showsDiff && status == exitCode(report.verdict)) printSummary(translation, options.output);
  return status;
}

Action declareOptions(CLI::App &app) {
  const auto options = std::make_shared<Options>();
  addProgramOptions(app, options->program);
  app.add_option("-o", options->output, "Write the translation to this folder")
      ->type_name("DIR")
      ->check([](const std::string &path) { return path.empty() ? "the path is empty" : ""; });
  app.add_flag("--diff", options->showsDiff, "Print the changes to each file as a unified diff");
  app.add_flag("--force", options->force, "Replace files in the output that were edited");
  app.add_flag("--keep-going", options->translate.keepGoing,
               "Write what can be translated, and mark the rest with #error");
  addTranslateOptions(app, options->translate);
  addJsonOption(app, options->json);
  return [options](const std::vector<std::string> &) { return translate(*options); };
}

const bool kRegistered = registerCommand({"translate", "Translate CUDA into Ascend C", declareOptions});

} // namespace
} // namespace cu2asc::cli
