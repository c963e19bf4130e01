#include "runtime/verify/Builds.h"

#include "runtime/simulator/driver/Driver.h"

namespace cu2asc::verify {

Builds::Builds(Program original, reference::Respell respell,
               const std::function<std::optional<Candidate>(Diagnostics &)> &findCandidate)
    : linksLibraries_(!original.linkFlags.empty()) {
  original_ = std::async(std::launch::async, [this, program = std::move(original), respell = std::move(respell)] {
    return reference::build(program, respell, originalPath(), ofOriginal_);
  });
  candidate_ = findCandidate(ofFinding_);
  if (candidate_)
    translation_ = std::async(std::launch::async, [this] {
      return buildForSimulator(candidate_->program, translatedPath(), ofTranslation_);
    });
}

const std::optional<Candidate> &Builds::candidate(Diagnostics &diagnostics) const {
  diagnostics.append(ofFinding_);
  return candidate_;
}

const std::optional<reference::Built> &Builds::original(Diagnostics &diagnostics) const {
  const std::optional<reference::Built> &built = original_.get();
  diagnostics.append(ofOriginal_);
  return built;
}

bool Builds::translation(Diagnostics &diagnostics) const {
  const bool built = translation_.get();
  diagnostics.append(ofTranslation_);
  return built;
}

} // namespace cu2asc::verify
