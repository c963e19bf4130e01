#include "translator/report/Diff.h"

#include <dtl/dtl.hpp>

namespace cu2asc {

std::vector<LineEdit> alignLines(const std::vector<std::string_view> &oldLines,
                                 const std::vector<std::string_view> &newLines) {
  dtl::Diff<std::string_view> difference(oldLines, newLines);
  difference.compose();
  std::vector<LineEdit> script;
  for (const auto &[line, edit] : difference.getSes().getSequence())
    script.push_back(edit.type == dtl::SES_ADD      ? LineEdit::Add
                     : edit.type == dtl::SES_DELETE ? LineEdit::Remove
                                                    : LineEdit::Keep);
  return script;
}

} // namespace cu2asc
