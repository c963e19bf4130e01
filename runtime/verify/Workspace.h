/// Sees to it that a command leaves no process or temporary file behind, even if it is interrupted.
#pragma once

#include "common/Files.h"

namespace cu2asc::verify {

/// While it lives, `TMPDIR` is a folder of its own, for this process and all that it starts. Make one at most, before
/// any thread.
class Workspace {
public:
  Workspace();
  ~Workspace();

  /// "TMPDIR=..." as it was, for a program whose files should stay.
  const std::string &outerVariable() const { return outerVariable_; }

private:
  std::string outerVariable_;
  ScratchFolder folder_;
};

/// Never returns once an interruption is being handled, so that a program which it ended is not taken to have crashed.
void holdIfInterrupted();

} // namespace cu2asc::verify
