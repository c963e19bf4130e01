#include "common/Files.h"
#include "translator/report/Escape.h"
#include "translator/report/Print.h"
#include "translator/report/Results.h"

namespace cu2asc {
namespace {

using nlohmann::json;

std::string_view levelOf(const DiagnosticKind &kind) {
  return kind.severity == Severity::Remark ? "note" : toString(kind.severity);
}

/// Braces would be placeholders, and brackets links.
json messageOf(std::string_view text) {
  std::string escaped;
  for (const char character : text) {
    if (character == '{' || character == '}') escaped += character;
    if (character == '[' || character == ']') escaped += '\\';
    escaped += character;
  }
  return {{"text", escaped}};
}

json locationOf(const SourcePlace &place, const std::filesystem::path &base) {
  json physical = {{"artifactLocation", {{"uri", pathAsUri(fromFolder(base, place.file).string())}}}};
  if (place.line != 0) physical["region"] = {{"startLine", place.line}, {"startColumn", std::max(place.column, 1U)}};
  return {{"physicalLocation", physical}};
}

/// Code-scanning services drop a result that has no place, so one about the whole program goes to its first kernel.
json resultOf(const Diagnostic &diagnostic, const Report &report, const std::filesystem::path &base) {
  json result = {{"ruleId", diagnostic.id},
                 {"level", levelOf(*findDiagnosticKind(diagnostic.id))},
                 {"message", messageOf(diagnostic.message)}};
  if (!diagnostic.place.file.empty())
    result["locations"].push_back(locationOf(diagnostic.place, base));
  else if (!report.kernels.empty() && !report.kernels.front().place.file.empty())
    result["locations"].push_back(locationOf({report.kernels.front().place.file}, base));
  for (const auto [index, related] : llvm::enumerate(diagnostic.related)) {
    json location = related.place.file.empty() ? json::object() : locationOf(related.place, base);
    location.update({{"id", index}, {"message", messageOf(related.message)}});
    result["relatedLocations"].push_back(location);
  }
  return result;
}

} // namespace

std::string sarifText(const std::vector<CheckResult> &results, const std::string &version,
                      const std::filesystem::path &base) {
  json found = json::array(), rules = json::array();
  std::set<std::string> ids;
  std::set<json> seen; // Several checks may translate one source.
  for (const CheckResult &check : results)
    for (const Diagnostic &diagnostic : check.report.diagnostics.all()) {
      ids.insert(diagnostic.id);
      if (const json result = resultOf(diagnostic, check.report, base); seen.insert(result).second)
        found.push_back(result);
    }
  for (const std::string &id : ids) {
    const DiagnosticKind &kind = *findDiagnosticKind(id);
    rules.push_back({{"id", id},
                     {"shortDescription", messageOf(kind.cause)},
                     {"help", messageOf(kind.fix)},
                     {"defaultConfiguration", {{"level", levelOf(kind)}}}});
  }
  const json run = {{"tool", {{"driver", {{"name", "cu2asc"}, {"version", version}, {"rules", rules}}}}},
                    {"results", found}};
  return jsonText(
      {{"$schema", "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"},
       {"version", "2.1.0"},
       {"runs", json::array({run})}});
}

} // namespace cu2asc
