/// The user's files, each held once however many translation units read it.
#pragma once

#include "common/OutputFile.h"
#include "translator/frontend/Parse.h"
#include "translator/host/Edits.h"

#include <deque>
#include <set>

namespace cu2asc::host {

/// An `#if` with its `#elif`s, `#else` and `#endif`.
struct Conditional {
  std::vector<const Directive *> directives;
  ByteRange range;
  bool isIncludeGuard = false;
};

struct SourceFile {
  SourceFile(size_t number, const std::filesystem::path &foundAs, std::string bytes);
  SourceFile(const SourceFile &) = delete;

  SourcePlace placeAt(unsigned offset) const;
  /// The conditionals round the offset, outermost first, include guards aside.
  std::vector<const Conditional *> conditionalsAround(unsigned offset) const;
  /// The directive that opens the innermost branch round the offset; null if there is none.
  const Directive *branchAround(unsigned offset) const;

  /// Whether a conditional round the offset tests `__CUDA_ARCH__`.
  bool dependsOnArchitecture(unsigned offset) const;

  size_t number;
  std::filesystem::path path;            ///< As first found.
  std::set<std::filesystem::path> names; ///< Each absolute path under which it was found.
  std::string text;                      ///< Respelled.
  Tokens tokens;
  std::vector<Conditional> conditionals; ///< In order of their starts.
  std::vector<bool> isActive;            ///< For each token, whether any parse read it.
  std::vector<SourceFile *> includes;    ///< In inactive branches too.

  Edits edits;
  Provenance provenance;
  std::set<std::string> headers;       ///< That its edits need.
  std::set<std::string> versionMacros; ///< That it tests or uses.
};

/// A byte of a user's file. False if the location that it was made from is in none.
struct Spot {
  SourceFile *file = nullptr;
  unsigned offset = 0;

  explicit operator bool() const { return file != nullptr; }
  bool operator==(const Spot &) const = default;
  bool operator<(const Spot &other) const { return key() < other.key(); }

  size_t tokenIndex() const { return file->tokens.indexAt(offset); }
  SourcePlace place() const { return file->placeAt(offset); }

private:
  std::pair<size_t, unsigned> key() const { return {file ? file->number + 1 : 0, offset}; }
};

/// Bytes of a user's file.
struct Span {
  SourceFile *file = nullptr;
  ByteRange range;

  explicit operator bool() const { return file != nullptr; }
  Spot start() const { return {file, range.begin}; }
};

class Sources {
public:
  explicit Sources(const SourceOverrides &overrides) : overrides_(overrides) {}

  SourceFile &add(const std::filesystem::path &path);
  /// Adds the files that a parse read, and notes which of their tokens were active.
  void add(const ParsedUnit &unit);

  /// Where the token is written: in a macro's definition or argument, if it comes from one.
  Spot spelled(const clang::SourceManager &manager, clang::SourceLocation location) const;
  /// Where the token is, or else the outermost use of a macro that gave it.
  Spot expanded(const clang::SourceManager &manager, clang::SourceLocation location) const;
  /// From the first token to the end of the last, widened to whole uses of macros.
  Span expanded(const clang::SourceManager &manager, clang::SourceRange range) const;
  /// Likewise, but within a macro's definition or argument; false unless both ends are written together.
  Span spelled(const clang::SourceManager &manager, clang::SourceRange range) const;

  std::deque<SourceFile> files;

private:
  const SourceOverrides &overrides_;
  std::map<std::filesystem::path, SourceFile *> byCanonicalPath_;
  std::map<std::pair<const clang::SourceManager *, clang::FileID>, SourceFile *> byId_;
};

} // namespace cu2asc::host
