/// Keeps users' text as text, wherever it is shown.
#pragma once

#include <string>

namespace cu2asc {

/// Control characters, apart from tabs and line feeds, become '?'.
std::string forTerminal(std::string_view text);

/// For the text and quoted attributes of HTML and XML. What neither can hold becomes U+FFFD.
std::string forMarkup(std::string_view text);

/// A relative reference for a relative path, and else a `file:` URI.
std::string pathAsUri(std::string_view path);

} // namespace cu2asc
