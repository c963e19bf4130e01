/// Notes the rule behind each edit, for the review page.
#pragma once

#include "translator/host/Context.h"

namespace cu2asc::host {

class EditNotes {
public:
  explicit EditNotes(Context &context);

  /// Puts the edits since the last call down to a step that `rules/edits.json` describes.
  void attributeTo(const std::string &step);
  /// Puts them down to the rules of the CUDA names that they replace.
  void attributeToNames();

private:
  void forNewEdits(llvm::function_ref<void(SourceFile &, ByteRange, unsigned line)> visit);

  Context &context_;
  std::map<std::string, std::string> steps_;
  std::map<const SourceFile *, std::set<ByteRange>> seen_;
};

} // namespace cu2asc::host
