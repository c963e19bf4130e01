/// The part of the review page that shows a file beside its translation.
#pragma once

#include "common/Diagnostic.h"
#include "common/OutputFile.h"

#include <optional>

namespace cu2asc {

/// The element id of a line of the page's `number`th source.
std::string lineAnchor(std::size_t number, unsigned line);

/// For each line of the file that is generated device code, the source's line, or 0 if no one statement gave it.
std::vector<std::optional<unsigned>> generatedOrigins(const OutputFile &file);

/// `diagnostics` are those in the file's source.
std::string sideBySide(const OutputFile &file, std::size_t number, const std::vector<Diagnostic> &diagnostics);

} // namespace cu2asc
