/// What the tool tells users about a place in their code.
///
/// An id's severity, cause and fix are data in `rules/diagnostics/`, which `cu2asc explain` also reads.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cu2asc {

enum class Severity { Remark, Warning, Error };

std::string_view toString(Severity severity);

/// Lines and columns count from 1; 0 means that there is none.
struct SourcePlace {
  std::string file;
  unsigned line = 0;
  unsigned column = 0;

  auto operator<=>(const SourcePlace &) const = default;
};

/// A second place that a diagnostic is about, such as the other access of a race.
struct RelatedPlace {
  SourcePlace place;
  std::string message;
};

struct Diagnostic {
  std::string id;
  SourcePlace place;
  std::string message;
  std::vector<RelatedPlace> related;
};

/// One entry of `rules/diagnostics/`.
struct DiagnosticKind {
  std::string id;
  Severity severity = Severity::Error;
  std::string cause;
  std::string fix;
};

/// Every kind, in order of id.
const std::vector<DiagnosticKind> &diagnosticKinds();

/// Null for an unknown id.
const DiagnosticKind *findDiagnosticKind(std::string_view id);

/// Collects diagnostics in order, without repeats.
class Diagnostics {
public:
  /// Throws if the id is not in `rules/diagnostics/`: that is our bug.
  void add(Diagnostic diagnostic);
  void add(std::string id, SourcePlace place, std::string message);
  void append(const Diagnostics &other);

  bool has(std::string_view id) const;
  bool hasErrors() const;
  const std::vector<Diagnostic> &all() const { return all_; }

private:
  std::vector<Diagnostic> all_;
};

} // namespace cu2asc
