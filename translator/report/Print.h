/// Shows a report to people and to scripts.
#pragma once

#include "common/Report.h"

#include <filesystem>
#include <iosfwd>
#include <nlohmann/json.hpp>

namespace cu2asc {

std::string_view toString(Verdict verdict);
std::string_view toString(Lowering lowering);
std::optional<Lowering> parseLowering(std::string_view name);

int exitCode(Verdict verdict);

/// Prints `file:line:column: severity: message [id]` for each, with its source line, notes, cause and fix.
void printDiagnostics(std::ostream &out, const Diagnostics &diagnostics);

nlohmann::json toJson(const Report &report);

/// Indented JSON. Bytes that are not UTF-8 become U+FFFD.
std::string jsonText(const nlohmann::json &value);

/// Ends a command: prints the diagnostics to standard error, writes the JSON report if `jsonPath` is not empty, with
/// the fields of `extra` added, and gives the exit code.
int finishCommand(const Report &report, const std::filesystem::path &jsonPath,
                  const nlohmann::json &extra = nlohmann::json::object());

} // namespace cu2asc
