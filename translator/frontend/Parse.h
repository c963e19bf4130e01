/// Parses one translation unit with Clang, and keeps what the preprocessor did along with the AST.
#pragma once

#include "common/Diagnostic.h"
#include "common/Program.h"
#include "runtime/cuda/ClangArguments.h"

#include <clang/Frontend/ASTUnit.h>
#include <map>
#include <memory>

namespace cu2asc {

/// What the preprocessor did in the user's files, in order.
struct PreprocessorLog {
  struct Expansion {
    clang::SourceRange range; ///< From the macro's name to the end of its arguments.
    const clang::IdentifierInfo *name;
    const clang::MacroInfo *macro;
  };
  struct Inclusion {
    clang::SourceLocation hash;
    std::string path; ///< Where the file was found.
    std::string searchedFolder;
    bool isSystem;
  };

  std::vector<clang::FileID> files;
  std::vector<Expansion> expansions;
  std::vector<Inclusion> inclusions;
  std::vector<clang::SourceRange> skipped; ///< From the directive that starts an inactive stretch to the one after.
};

struct ParsedUnit {
  std::unique_ptr<PreprocessorLog> log;
  std::unique_ptr<clang::ASTUnit> ast;
  /// Valid CUDA that Clang cannot represent. The rest of the unit can still be searched for what else is refused.
  std::vector<Diagnostic> refusals;
};

/// Text to read in place of a file's own, by canonical path.
using SourceOverrides = std::map<std::filesystem::path, std::string>;

/// A larger source file is refused.
inline constexpr std::uintmax_t kMaxSourceBytes = 16 << 20;

/// The side that a file's extension selects: `Device` for `.cu`, else plain C or C++.
cuda::Side sideOf(const std::filesystem::path &source);

/// Gives nothing, after adding errors, if Clang rejects the file. Safe to call from several threads at once.
std::optional<ParsedUnit> parseUnit(const std::filesystem::path &source, const Program &program, cuda::Side side,
                                    Diagnostics &diagnostics, const SourceOverrides &overrides = {});

} // namespace cu2asc
