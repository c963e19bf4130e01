/// Options that several commands share. Each struct has to outlive the parse that fills it.
#pragma once

#include "translator/cli/Command.h"
#include "translator/project/Translate.h"

namespace cu2asc::cli {

struct ProgramOptions {
  Program flags; ///< `sources` holds INPUT as given: files and folders.
  std::filesystem::path compilationDatabase;
  std::string python; ///< `--torch`
  bool takesTorch = false;

  /// The program that the options describe, or nothing after adding errors.
  std::optional<Program> collect(Diagnostics &diagnostics) const;
};

/// INPUT, -I, -D, -U, -p, --dtypes, --target and --cuda-arch.
void addProgramOptions(CLI::App &app, ProgramOptions &options);

/// --torch, for the commands that can take an extension.
void addTorchOption(CLI::App &app, ProgramOptions &options);

/// --lowering, --fp64, --in-root, --overrides and --rules.
void addTranslateOptions(CLI::App &app, TranslateOptions &options);

void addJsonOption(CLI::App &app, std::filesystem::path &path);

/// Empty if a report may be written there.
std::string whyNotReportFile(const std::string &path);

} // namespace cu2asc::cli
