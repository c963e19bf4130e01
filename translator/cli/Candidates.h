/// Finds the Ascend C that `verify` holds against a CUDA program: a fresh translation, or the user's folder.
#pragma once

#include "translator/cli/VerifyOptions.h"

namespace cu2asc::cli {

/// Keep it for as long as diagnostics may quote a fresh translation.
class Candidates {
public:
  explicit Candidates(const VerifyOptions &options) : options_(options) {}

  std::optional<verify::Candidate> ofProgram(const Program &original, Diagnostics &diagnostics);

  /// For a program whose first source is a case's harness, which includes `subject`.
  std::optional<verify::Candidate> ofHarness(const Program &original, const std::filesystem::path &subject,
                                             Diagnostics &diagnostics);

  /// The user's files, each with its translation.
  const std::vector<OutputFile> &files() const { return files_; }

  /// Takes places out of the temporary folder: to the user's own file for a copy, such as an override, and else to
  /// `<translation>/`.
  void relocate(Report &report) const;

private:
  std::optional<RelatedPlace> relocate(SourcePlace &place) const;
  std::optional<verify::Candidate> translateAfresh(const Program &original, const TranslateOptions &options,
                                                   Diagnostics &diagnostics);
  std::optional<verify::Candidate> readUsers(const std::vector<std::filesystem::path> &originals,
                                             Diagnostics &diagnostics);

  const VerifyOptions &options_;
  ScratchFolder scratch_;
  std::vector<OutputFile> files_;
};

} // namespace cu2asc::cli
