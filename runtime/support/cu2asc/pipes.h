/// Waits between the pipes of one core. Needs a live `AscendC::TPipe`, which hands out the event ids.
#pragma once

#include "kernel_operator.h"

namespace cu2asc {

/// Holds the event's second pipe until its first has finished all that was issued so far.
template <AscendC::HardEvent kEvent> __aicore__ inline void OrderPipes() {
  const int32_t id = static_cast<int32_t>(GetTPipePtr()->FetchEventID(kEvent));
  AscendC::SetFlag<kEvent>(id);
  AscendC::WaitFlag<kEvent>(id);
}

/// Vector instructions overlap, so one that depends on another needs this between them.
__aicore__ inline void VectorBarrier() { AscendC::PipeBarrier<PIPE_V>(); }

} // namespace cu2asc
