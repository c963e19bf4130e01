/// Runs a command from a project file, with the command line's own options after the file's.
#pragma once

#include "common/Diagnostic.h"
#include "translator/cli/Options.h"
#include "translator/project/ProjectFile.h"

namespace cu2asc::cli {

void addProjectOption(CLI::App &app, std::filesystem::path &file);

/// Sets `file` to the one in the working folder if nothing else names a program. False if there is none to use.
bool chooseProject(std::filesystem::path &file, const ProgramOptions &program);

/// Reads the file and makes its folder the working folder. Gives nothing after adding an error.
std::optional<ProjectFile> enterProject(std::filesystem::path &file, Diagnostics &diagnostics);

/// Fills the options that `declare` adds: from each list of words in turn, and then from what `commandLine` was given.
/// Sources on the command line replace the project's. False after adding an error about the file.
bool parseWithProject(const std::function<void(CLI::App &)> &declare, const Words &sources,
                      const std::vector<Words> &options, const CLI::App &commandLine, const std::filesystem::path &file,
                      Diagnostics &diagnostics);

} // namespace cu2asc::cli
