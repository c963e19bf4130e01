/// Turns a CUDA program's files into their Ascend C counterparts, in memory.
#pragma once

#include "common/OutputFile.h"
#include "common/Program.h"
#include "translator/host/Rules.h"
#include "translator/kernel/TranslateKernel.h"

namespace cu2asc::host {

struct EditOptions {
  bool keepGoing = false;
  bool hasOtherCallers = false;         ///< So its own launches say nothing of the shapes that kernels get.
  std::filesystem::path overrideFolder; ///< Empty for the one beside each source.
};

/// A hand-written file that took a kernel's place.
struct Override {
  std::filesystem::path source, output; ///< Absolute.
  std::string bytes;
  SourcePlace kernelBegin, kernelEnd;
};

struct EditedFile {
  std::filesystem::path source; ///< Absolute.
  std::filesystem::path output; ///< The same, under the name that the output gives it.
  std::string bytes;
  bool isChanged = false;
  bool isActive = false; ///< False if only inactive branches include it.
  Provenance provenance;
};

struct EditedProgram {
  std::vector<EditedFile> files;
  std::vector<Override> overrides;
  std::vector<std::string> definitions;              ///< The program's, with CUDA's names replaced.
  std::set<std::string> headers;                     ///< That the edits include.
  std::set<std::string> systemHeaders;               ///< That the program includes, by file name.
  std::set<std::filesystem::path> searchedFolders;   ///< In which its own headers were found.
  std::vector<std::filesystem::path> librarySources; ///< Ours, which define functions that it calls.
  bool hasMain = false;
};

/// Gives nothing if a file cannot be parsed, unless it is to keep going. What `report` then has errors about is marked
/// so as not to build.
std::optional<EditedProgram> editProgram(const Program &program, const Rules &rules, const KernelOptions &options,
                                         const EditOptions &editing, Report &report);

} // namespace cu2asc::host
