// What a PyTorch extension needs beyond the rules for names.
#include "common/Resources.h"
#include "translator/frontend/DeviceWords.h"
#include "translator/host/Context.h"
#include "translator/host/Missing.h"

namespace cu2asc::host {
namespace {

/// `rewriteIncludes` replaces those.
bool isStandIn(std::string_view header) { return std::filesystem::exists(sharePath("runtime/cuda/torch") / header); }

} // namespace

void retargetTorch(Context &context) {
  if (!context.program.torch) return;
  for (SourceFile &file : context.sources.files) {
    for (const DeviceWord &word : findDeviceWords(file.tokens, TorchDevice::Cuda, TorchDevice::Npu))
      if (!file.edits.isReplaced(word.range.begin)) file.edits.replace(word.range, word.replacement);
    for (const Directive &directive : file.tokens.directives()) {
      const std::string_view header = includedName(file.tokens, directive);
      if (!file.isActive[directive.first] || !isTorchHeader(header)) continue;
      file.headers.insert("cu2asc/torch.h");
      if (header.ends_with("/CUDAApplyUtils.cuh")) file.headers.insert("cu2asc/torch_indexing.h");
      if (!header.ends_with(".cuh") || isStandIn(header)) continue;
      // Only a CUDA compiler can read it, and what kernels took from it is in their device code.
      file.edits.replace(file.tokens.lines(directive), "");
      if (header.starts_with("ATen/cuda/detail/")) file.headers.insert("cu2asc/torch_indexing.h");
    }
  }
}

} // namespace cu2asc::host
