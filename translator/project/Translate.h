/// Translates a whole program, in memory, and writes the result.
#pragma once

#include "common/OutputFile.h"
#include "common/Program.h"
#include "common/Report.h"

namespace cu2asc {

struct TranslateOptions {
  bool scalarOnly = false;      ///< `--lowering=scalar`
  bool threadsOnly = false;     ///< `--lowering=simt`
  bool demoteDouble = false;    ///< `--fp64=demote`
  bool keepGoing = false;       ///< Produce files even if something is refused, marked so that they do not build.
  bool hasOtherCallers = false; ///< Translate kernels as a library's, although the program has a `main`.
  std::filesystem::path inRoot;
  std::filesystem::path overrideFolder; ///< Empty for the one beside each source.
  std::vector<std::filesystem::path> ruleFiles;
};

struct Translation {
  Report report; ///< `Translated` or `Refused`.
  std::vector<OutputFile> files;
  std::filesystem::path root; ///< The folder that the files mirror.
};

Translation translateProgram(const Program &program, const TranslateOptions &options);

/// Writes every file or none. A file that differs from what an earlier translation wrote is replaced only under
/// `force`, and an input never is. `collectProgram` on the folder then gives the program to build.
bool writeTranslation(const Translation &translation, const std::filesystem::path &folder, bool force,
                      Diagnostics &diagnostics);

} // namespace cu2asc
