/// One file of a translation, and where its changes came from.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace cu2asc {

/// The rule behind an edit of host code.
struct EditNote {
  unsigned line = 0; ///< In the source.
  std::string rule;
  std::string why;
};

/// The device code that took a kernel's place.
struct GeneratedCode {
  std::string text;
  std::vector<unsigned> sourceLines; ///< For each line of the text; 0 where no one statement gave it.
  unsigned firstLine = 0;            ///< Of the kernel in the source.
  unsigned lastLine = 0;
};

struct Provenance {
  std::vector<EditNote> edits;
  std::vector<GeneratedCode> kernels;
};

struct OutputFile {
  std::filesystem::path path; ///< Relative to the output folder.
  std::string bytes;
  std::filesystem::path source; ///< The input that it came from; empty for a file of ours.
  Provenance provenance;
};

} // namespace cu2asc
