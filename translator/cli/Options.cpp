#include "translator/cli/Options.h"

#include "common/Files.h"
#include "translator/project/CompilationDatabase.h"
#include "translator/project/FindTorch.h"
#include "translator/project/Inputs.h"
#include "translator/project/ProjectFile.h"

#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>

namespace cu2asc::cli {

std::optional<Program> ProgramOptions::collect(Diagnostics &diagnostics) const {
  if (flags.isPureSimt && flags.target != "950") {
    diagnostics.add("usage", {}, "--enable-simt needs --target 950");
    return std::nullopt;
  }
  std::optional<Program> listed =
      compilationDatabase.empty() ? flags : readCompilationDatabase(compilationDatabase, flags, diagnostics);
  if (!listed || (takesTorch && !findTorch(python, *listed, diagnostics))) return std::nullopt;
  std::erase_if(listed->definitions, [&](const std::string &definition) {
    return std::ranges::count(flags.undefinitions, definition.substr(0, definition.find_first_of("=("))) != 0;
  });
  return collectProgram(*listed, diagnostics);
}

void addProgramOptions(CLI::App &app, ProgramOptions &options) {
  Program &flags = options.flags;
  app.add_option("INPUT", flags.sources, "Source files that form one program, or a folder of them")->type_name("");
  app.add_option("-I", flags.includeFolders, "Search this folder for headers")
      ->type_name("DIR")
      ->allow_extra_args(false);
  app.add_option("-D", flags.definitions, "Define a macro")->type_name("NAME[=VALUE]")->allow_extra_args(false);
  app.add_option("-U", flags.undefinitions, "Undefine a macro")->type_name("NAME")->allow_extra_args(false);
  app.add_option("--dtypes", flags.dtypes, "Translate template kernels only for these floating types")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::IsMember({"float16", "bfloat16", "float32", "float64"}));
  app.add_option("-p", options.compilationDatabase, "Take sources and flags from a compile_commands.json")
      ->type_name("FILE");
  app.add_option("--target", flags.target, "The Ascend generation; a2 covers A3")
      ->check(CLI::IsMember({"a2", "950"}))
      ->capture_default_str();
  app.add_option("--cuda-arch", flags.cudaArch, "The GPU that the CUDA source is read for")
      ->check(CLI::IsMember({"sm_50", "sm_52", "sm_53", "sm_60", "sm_61", "sm_62", "sm_70", "sm_72", "sm_75", "sm_80",
                             "sm_86", "sm_87", "sm_89", "sm_90"})
                  .description(""))
      ->type_name("sm_NN")
      ->capture_default_str();
}

void addTorchOption(CLI::App &app, ProgramOptions &options) {
  options.takesTorch = true;
  app.add_option("--torch", options.python, "Read a PyTorch extension with this Python's PyTorch")->type_name("PYTHON");
}

void addTranslateOptions(CLI::App &app, TranslateOptions &options) {
  app.add_option_function<std::string>(
         "--lowering",
         [&](const std::string &value) {
           options.scalarOnly = value == "scalar";
           options.threadsOnly = value == "simt";
         },
         "scalar is the baseline for speed; simt is that of a target with threads")
      ->check(CLI::IsMember({"auto", "scalar", "simt"}));
  app.add_option_function<std::string>(
         "--fp64", [&](const std::string &value) { options.demoteDouble = value == "demote"; },
         "demote computes double as float in kernels")
      ->check(CLI::IsMember({"emulate", "demote"}));
  app.add_option("--in-root", options.inRoot, "The folder that the output mirrors")->check(CLI::ExistingDirectory);
  app.add_option("--overrides", options.overrideFolder,
                 "Hand-written kernels, as NAME.asc; by default overrides/ beside each source")
      ->check(CLI::ExistingDirectory.description(""))
      ->type_name("DIR");
  app.add_option("--rules", options.ruleFiles, "Add host rules of your own")
      ->type_name("FILE")
      ->allow_extra_args(false);
}

std::string whyNotReportFile(const std::string &path) {
  static const std::set<std::filesystem::path> kSources = {".cu",  ".cuh", ".asc", ".cpp", ".cc",
                                                           ".cxx", ".c",   ".h",   ".hpp"};
  if (path.empty()) return "the path is empty";
  if (std::error_code ignored; std::filesystem::is_regular_file(path, ignored)) {
    const auto held = nlohmann::json::parse(readFile(path).value_or(""), nullptr, false, /*ignore_comments=*/true);
    const bool isReport = held.contains("schema") || held.contains("runs");
    if (path.ends_with("compile_commands.json") || path.ends_with(kProjectFileName) || path.ends_with(".case.json") ||
        (held.contains("version") && !isReport))
      return "it would replace a file of rules or settings";
    if (path.ends_with(".npy")) return "it would replace an array";
  }
  return kSources.contains(std::filesystem::path(path).extension()) ? "it would replace a source file" : "";
}

void addJsonOption(CLI::App &app, std::filesystem::path &path) {
  app.add_option("--json", path, "Write the report to this file")->type_name("FILE")->check(whyNotReportFile);
}

} // namespace cu2asc::cli
