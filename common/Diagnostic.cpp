#include "common/Diagnostic.h"

#include "common/Resources.h"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace cu2asc {
namespace {

Severity parseSeverity(const std::string &name) {
  for (const Severity severity : {Severity::Remark, Severity::Warning, Severity::Error})
    if (toString(severity) == name) return severity;
  throw std::runtime_error("unknown severity '" + name + "' in rules/diagnostics");
}

std::vector<DiagnosticKind> loadKinds() {
  std::vector<DiagnosticKind> kinds;
  for (const nlohmann::json &file : loadRuleFolder("diagnostics"))
    for (const nlohmann::json &entry : file.at("diagnostics"))
      kinds.push_back({entry.at("id"), parseSeverity(entry.at("severity")), entry.at("cause"), entry.at("fix")});
  std::ranges::sort(kinds, {}, &DiagnosticKind::id);
  return kinds;
}

} // namespace

std::string_view toString(Severity severity) {
  switch (severity) {
  case Severity::Remark: return "remark";
  case Severity::Warning: return "warning";
  case Severity::Error: return "error";
  }
  return {};
}

const std::vector<DiagnosticKind> &diagnosticKinds() {
  static const std::vector<DiagnosticKind> kinds = loadKinds();
  return kinds;
}

const DiagnosticKind *findDiagnosticKind(std::string_view id) {
  const auto found = std::ranges::find(diagnosticKinds(), id, &DiagnosticKind::id);
  return found == diagnosticKinds().end() ? nullptr : &*found;
}

void Diagnostics::add(Diagnostic diagnostic) {
  if (!findDiagnosticKind(diagnostic.id)) throw std::logic_error("unknown diagnostic id '" + diagnostic.id + "'");
  const bool repeated = std::ranges::any_of(all_, [&](const Diagnostic &earlier) {
    return earlier.place == diagnostic.place && earlier.id == diagnostic.id && earlier.message == diagnostic.message;
  });
  if (!repeated) all_.push_back(std::move(diagnostic));
}

void Diagnostics::add(std::string id, SourcePlace place, std::string message) {
  add({std::move(id), std::move(place), std::move(message), {}});
}

void Diagnostics::append(const Diagnostics &other) {
  for (const Diagnostic &diagnostic : other.all_) add(diagnostic);
}

bool Diagnostics::has(std::string_view id) const { return std::ranges::count(all_, id, &Diagnostic::id) != 0; }

bool Diagnostics::hasErrors() const {
  return std::ranges::any_of(all_, [](const Diagnostic &diagnostic) {
    return findDiagnosticKind(diagnostic.id)->severity == Severity::Error;
  });
}

} // namespace cu2asc
