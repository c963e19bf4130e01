/// What the hardware would have ordered within one core, and when.
///
/// Instructions run in program order, and each takes the next tick. A pipe's clock holds, for every pipe, the last
/// tick that is sure to be complete when its own next instruction starts. Flags and barriers move clocks between pipes.
#pragma once

#include "core/Faults.h"
#include "core/Target.h"

#include <algorithm>

/// The running core's time in cycles. Instrumented code adds the cost of each basic block to it.
extern "C" uint64_t cu2asc_scalar_cycles;

#include <optional>

namespace cu2asc::sim {

enum Pipe : uint8_t { kPipeS, kPipeV, kPipeM, kPipeMte1, kPipeMte2, kPipeMte3, kPipeFix, kPipes };

constexpr Pipe pipeOf(int vendorPipe) { return vendorPipe == PIPE_FIX ? kPipeFix : static_cast<Pipe>(vendorPipe); }
constexpr Pipe setterOf(HardEvent event) { return pipeOf(static_cast<int>(event) >> 4); }
constexpr Pipe waiterOf(HardEvent event) { return pipeOf(static_cast<int>(event) & 15); }

const char *nameOf(Pipe pipe);
std::string nameOf(HardEvent event);

using Tick = uint32_t;

struct Clock {
  std::array<Tick, 8> ticks{};

  void join(const Clock &other) {
    for (size_t i = 0; i < ticks.size(); ++i) ticks[i] = std::max(ticks[i], other.ticks[i]);
  }
};

/// What a pipe passes on when it sets a flag.
struct Release {
  Clock clock;
  uint64_t cycle = 0;
};

class Pipes {
public:
  static constexpr int kEventIds = 8;

  /// Starts a block: all that came before is complete. True if ticks start again from 0.
  bool reset();

  /// The tick that a scalar access takes.
  Tick scalarTick() const { return tick_ + 1; }
  Tick known(Pipe observer, Pipe other) const { return clocks_[observer].ticks[other]; }
  /// False if the scalar unit has waited for every instruction so far.
  bool isBusy() const { return busy_; }

  /// Starts an instruction and gives its tick.
  Tick issue(Pipe pipe);
  /// The instruction holds its pipe for `cycles`, and its result is complete `latency` after that.
  void occupy(Pipe pipe, const char *name, uint64_t cycles, uint64_t latency);

  Release release(Pipe pipe);
  void acquire(Pipe pipe, const Release &release);
  void order(Pipe first, Pipe second) { acquire(second, release(first)); }
  void drain();

  void set(HardEvent event, int id);
  void wait(HardEvent event, int id);
  void requireNoFlags() const;

  uint64_t busyCycles(Pipe pipe) const { return pipe == kPipeS ? cu2asc_scalar_cycles - stalled_ : busyCycles_[pipe]; }
  /// Spent between waiting for the vector unit and giving it more work, which is when lane loops run.
  uint64_t laneCycles() const { return laneCycles_ + (lanesTakenAt_ ? cu2asc_scalar_cycles - *lanesTakenAt_ : 0); }

private:
  struct Flag {
    Release release;
    SiteId site;
  };

  Tick nextTick();

  Tick tick_ = 0;
  bool busy_ = false;
  std::array<Clock, kPipes> clocks_;
  std::array<Tick, kPipes> issued_{};
  std::array<uint64_t, kPipes> freeAt_{}, doneAt_{}, busyCycles_{};
  uint64_t stalled_ = 0, scalarSince_ = 0, laneCycles_ = 0;
  std::optional<uint64_t> lanesTakenAt_;
  uint8_t raised_[kPipes][kPipes] = {}; ///< A bit for each id.
  Flag flags_[kPipes][kPipes][kEventIds];
};

} // namespace cu2asc::sim
