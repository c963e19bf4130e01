/// Carries the source line of each statement through printing and formatting, for the review page.
///
/// The printer puts a mark before a statement. Formatting changes only white space, so the number of other characters
/// before a mark still finds the statement afterwards.
#pragma once

#include "common/Diagnostic.h"

namespace cu2asc::emit {

std::string originMark(const SourcePlace &place);

struct TracedCode {
  std::string text;
  std::vector<unsigned> sourceLines; ///< For each line of the text; 0 unless it is a statement from the file.
};

/// Formats the code without its marks.
TracedCode formatTraced(std::string_view marked, const std::string &file);

} // namespace cu2asc::emit
