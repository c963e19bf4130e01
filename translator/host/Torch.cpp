// What a PyTorch extension needs beyond the rules for names.
#include "translator/frontend/DeviceWords.h"
#include "translator/host/Context.h"
#include "translator/host/Missing.h"

namespace cu2asc::host {

void retargetTorch(Context &context) {
  if (!context.program.torch) return;
  for (SourceFile &file : context.sources.files) {
    for (const DeviceWord &word : findDeviceWords(file.tokens, TorchDevice::Cuda, TorchDevice::Npu))
      if (!file.edits.isReplaced(word.range.begin)) file.edits.replace(word.range, word.replacement);
    for (const Directive &directive : file.tokens.directives())
      if (file.isActive[directive.first] && isTorchHeader(includedName(file.tokens, directive)))
        file.headers.insert("cu2asc/torch.h");
  }
}

} // namespace cu2asc::host
