#include "translator/host/EditNotes.h"

#include "common/Resources.h"
#include "translator/host/Explain.h"

namespace cu2asc::host {

EditNotes::EditNotes(Context &context)
    : context_(context), steps_(loadRuleFile("edits.json").at("steps").get<decltype(steps_)>()) {}

void EditNotes::forNewEdits(llvm::function_ref<void(SourceFile &, ByteRange, unsigned)> visit) {
  for (SourceFile &file : context_.sources.files) {
    unsigned line = 1, counted = 0;
    for (const ByteRange range : file.edits.ranges()) {
      line += llvm::count(file.tokens.text({std::exchange(counted, range.begin), range.begin}), '\n');
      if (seen_[&file].insert(range).second) visit(file, range, line);
    }
  }
}

void EditNotes::attributeTo(const std::string &step) {
  forNewEdits([&](SourceFile &file, ByteRange, unsigned line) {
    file.provenance.edits.push_back({line, step, steps_.at(step)});
  });
}

void EditNotes::attributeToNames() {
  forNewEdits([&](SourceFile &file, ByteRange range, unsigned line) {
    for (size_t index = file.tokens.indexAt(range.begin); index < file.tokens.indexAt(range.end); ++index)
      if (const std::string_view name = file.tokens[index].text; context_.rules.find(name))
        file.provenance.edits.push_back({line, std::string(name), explainName(context_.rules, name)});
  });
}

} // namespace cu2asc::host
