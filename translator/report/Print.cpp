#include "translator/report/Print.h"

#include "common/Files.h"
#include "translator/report/Escape.h"

#include <iostream>

namespace cu2asc {
namespace {

constexpr int kReportSchema = 1;
constexpr size_t kMaxQuotedLine = 240;

std::string describe(const SourcePlace &place) {
  if (place.file.empty()) return "cu2asc";
  std::string text = place.file;
  if (place.line != 0) text += llvm::formatv(":{0}:{1}", place.line, std::max(place.column, 1U));
  return forTerminal(text);
}

/// Quotes source lines, reading each file once.
class Quoter {
public:
  void quote(std::ostream &out, const SourcePlace &place) {
    if (place.line == 0) return;
    const auto [file, isNew] = lines_.try_emplace(place.file);
    if (isNew) {
      const std::string text = readFile(place.file).value_or("");
      for (const llvm::StringRef line : llvm::split(text, '\n')) file->second.push_back(line.rtrim().str());
    }
    if (place.line > file->second.size()) return;
    const std::string &line = file->second[place.line - 1];
    if (line.empty() || line.size() > kMaxQuotedLine) return;
    out << llvm::formatv("{0,5} | {1}\n", place.line, forTerminal(line)).str();
    if (place.column == 0) return;
    std::string indent;
    for (const char c : line.substr(0, place.column - 1))
      if ((c & 0xC0) != 0x80) indent += c == '\t' ? '\t' : ' '; // One column for each UTF-8 character.
    out << "      | " << indent << "^\n";
  }

private:
  std::map<std::string, std::vector<std::string>> lines_;
};

nlohmann::json toJson(const SourcePlace &place) {
  return {{"file", place.file}, {"line", place.line}, {"column", place.column}};
}

nlohmann::json toJson(const Diagnostic &diagnostic) {
  const DiagnosticKind &kind = *findDiagnosticKind(diagnostic.id);
  nlohmann::json entry = toJson(diagnostic.place);
  entry.update({{"id", diagnostic.id},
                {"severity", toString(kind.severity)},
                {"message", diagnostic.message},
                {"cause", kind.cause},
                {"fix", kind.fix}});
  for (const RelatedPlace &related : diagnostic.related) {
    entry["related"].push_back(toJson(related.place));
    entry["related"].back()["message"] = related.message;
  }
  return entry;
}

nlohmann::json toJson(const KernelReport &kernel) {
  nlohmann::json entry = toJson(kernel.place);
  entry.update({{"name", kernel.name}, {"lowering", toString(kernel.lowering)}});
  for (const KernelVariant &variant : kernel.variants)
    entry["variants"].push_back({{"entry", variant.entry}, {"lowering", toString(variant.lowering)}});
  if (kernel.isHandWritten) entry["hand_written"] = true;
  if (!kernel.cLaunchers.empty()) entry["c_launchers"] = kernel.cLaunchers;
  if (kernel.run)
    entry.update({{"launches", kernel.run->launches},
                  {"ub_bytes", kernel.run->localBytes},
                  {"cores", kernel.run->cores},
                  {"estimated_us", kernel.run->estimatedMicroseconds},
                  {"launch_us", kernel.run->launchMicroseconds}});
  return entry;
}

} // namespace

std::string_view toString(Verdict verdict) {
  switch (verdict) {
  case Verdict::Translated: return "translated";
  case Verdict::Equivalent: return "equivalent";
  case Verdict::Ran: return "ran";
  case Verdict::Different: return "different";
  case Verdict::Fault: return "fault";
  case Verdict::Refused: return "refused";
  case Verdict::Inconclusive: return "inconclusive";
  case Verdict::TooSlow: return "too-slow";
  }
  return {};
}

std::string_view toString(Lowering lowering) {
  switch (lowering) {
  case Lowering::Scalar: return "scalar";
  case Lowering::Simt: return "simt";
  case Lowering::Mixed: return "mixed";
  case Lowering::Vector: return "vector";
  case Lowering::Cube: return "cube";
  }
  return {};
}

std::optional<Lowering> parseLowering(std::string_view name) {
  for (const Lowering lowering : {Lowering::Scalar, Lowering::Simt, Lowering::Mixed, Lowering::Vector, Lowering::Cube})
    if (toString(lowering) == name) return lowering;
  return std::nullopt;
}

int exitCode(Verdict verdict) {
  switch (verdict) {
  case Verdict::Translated:
  case Verdict::Equivalent:
  case Verdict::Ran: return 0;
  case Verdict::Different:
  case Verdict::Fault:
  case Verdict::TooSlow: return 1;
  case Verdict::Refused: return 2;
  case Verdict::Inconclusive: return 3;
  }
  return {};
}

void printDiagnostics(std::ostream &out, const Diagnostics &diagnostics) {
  Quoter quoter;
  std::set<std::string> explained;
  for (const Diagnostic &diagnostic : diagnostics.all()) {
    const DiagnosticKind &kind = *findDiagnosticKind(diagnostic.id);
    out << describe(diagnostic.place) << ": " << toString(kind.severity) << ": " << forTerminal(diagnostic.message)
        << " [" << diagnostic.id << "]\n";
    quoter.quote(out, diagnostic.place);
    for (const RelatedPlace &related : diagnostic.related) {
      out << describe(related.place) << ": note: " << forTerminal(related.message) << '\n';
      quoter.quote(out, related.place);
    }
    if (explained.insert(kind.id).second) out << "  cause: " << kind.cause << "\n  fix: " << kind.fix << '\n';
  }
}

nlohmann::json toJson(const Report &report) {
  nlohmann::json json = {{"schema", kReportSchema},
                         {"verdict", toString(report.verdict)},
                         {"diagnostics", nlohmann::json::array()},
                         {"kernels", nlohmann::json::array()}};
  for (const Diagnostic &diagnostic : report.diagnostics.all()) json["diagnostics"].push_back(toJson(diagnostic));
  for (const KernelReport &kernel : report.kernels) json["kernels"].push_back(toJson(kernel));
  return json;
}

std::string jsonText(const nlohmann::json &value) {
  return value.dump(2, ' ', /*ensure_ascii=*/false, nlohmann::json::error_handler_t::replace) + '\n';
}

int finishCommand(const Report &report, const std::filesystem::path &jsonPath, const nlohmann::json &extra) {
  printDiagnostics(std::cerr, report.diagnostics);
  if (jsonPath.empty()) return exitCode(report.verdict);
  nlohmann::json json = toJson(report);
  json.update(extra);
  const std::error_code error = writeFile(jsonPath, jsonText(json));
  if (!error) return exitCode(report.verdict);
  Diagnostics failure;
  failure.add("unwritable-output", {jsonPath.string()}, "cannot write the report: " + error.message());
  printDiagnostics(std::cerr, failure);
  return exitCode(Verdict::Refused);
}

} // namespace cu2asc
