/// Lines up two texts, and shows a translation as a patch.
#pragma once

#include "common/OutputFile.h"

namespace cu2asc {

/// Each with its line end, if it has one.
std::vector<std::string_view> linesOf(std::string_view text);

enum class LineEdit { Keep, Remove, Add };

/// A shortest way from the old lines to the new.
std::vector<LineEdit> alignLines(const std::vector<std::string_view> &oldLines,
                                 const std::vector<std::string_view> &newLines);

/// What `git apply` needs to turn the folder `root` into the translation: the program's own files first, and then new
/// ones. Paths start at the top of the Git work tree, or else the working folder, if either holds the root.
/// A file of ours whose place is taken, such as `CMakeLists.txt`, is left out and added to `leftOut`.
std::string patchFor(const std::vector<OutputFile> &files, const std::filesystem::path &root,
                     std::vector<std::filesystem::path> &leftOut);

/// For a terminal: with Git's colours, and with no control character of the source's.
std::string colourPatch(std::string_view patch);

} // namespace cu2asc
