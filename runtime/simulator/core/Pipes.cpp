#include "core/Pipes.h"

#include "core/Core.h"
#include "core/Trace.h"
#include "world/World.h"

#include <bit>

uint64_t cu2asc_scalar_cycles = 0;

namespace cu2asc::sim {
namespace {

constexpr Tick kLastTick = 0x7FFFFFF0;
constexpr int kFirstReservedId = 6;

void requireId(HardEvent event, int id) {
  if (id < 0 || id >= Pipes::kEventIds) fail("flag-misuse", text(nameOf(event), " has ids 0 to 7, not ", id));
}

} // namespace

const char *nameOf(Pipe pipe) { return std::array{"S", "V", "M", "MTE1", "MTE2", "MTE3", "FIX"}[pipe]; }
std::string nameOf(HardEvent event) { return text(nameOf(setterOf(event)), '_', nameOf(waiterOf(event))); }

bool Pipes::reset() {
  const bool restarts = tick_ > kLastTick / 16;
  tick_ = restarts ? 0 : tick_ + 1;
  for (Clock &clock : clocks_) clock.ticks.fill(tick_);
  issued_ = {};
  freeAt_ = doneAt_ = busyCycles_ = {};
  busy_ = false;
  cu2asc_scalar_cycles = stalled_ = scalarSince_ = laneCycles_ = 0;
  lanesTakenAt_.reset();
  return restarts;
}

Tick Pipes::nextTick() {
  if (tick_ == kLastTick) fail("simulator-limit", "one block issued two billion instructions");
  return ++tick_;
}

Tick Pipes::issue(Pipe pipe) {
  if (pipe == kPipeV && lanesTakenAt_) laneCycles_ += cu2asc_scalar_cycles - *std::exchange(lanesTakenAt_, {});
  cu2asc_scalar_cycles += target().issue;
  clocks_[pipe].join(clocks_[kPipeS]); // The scalar unit issues it, and so passes on what it has waited for.
  busy_ = true;
  return issued_[pipe] = nextTick();
}

void Pipes::occupy(Pipe pipe, const char *name, uint64_t cycles, uint64_t latency) {
  const uint64_t start = std::max(freeAt_[pipe], cu2asc_scalar_cycles), end = start + cycles + latency;
  const uint64_t busyFrom = std::clamp(doneAt_[pipe], start, end);
  if (isTracing()) traceInstruction(pipe, name, busyFrom, end);
  busyCycles_[pipe] += end - busyFrom;
  freeAt_[pipe] = start + cycles;
  doneAt_[pipe] = std::max(doneAt_[pipe], end);
}

Release Pipes::release(Pipe pipe) {
  Release release{clocks_[pipe], std::max({cu2asc_scalar_cycles, freeAt_[pipe], doneAt_[pipe]})};
  release.clock.join(clocks_[kPipeS]);
  release.clock.ticks[pipe] = nextTick();
  return release;
}

void Pipes::acquire(Pipe pipe, const Release &release) {
  clocks_[pipe].join(release.clock);
  if (pipe != kPipeS) {
    freeAt_[pipe] = std::max(freeAt_[pipe], release.cycle);
    return;
  }
  if (isTracing()) traceInstruction(kPipeS, "scalar", scalarSince_, cu2asc_scalar_cycles);
  scalarSince_ = std::max(cu2asc_scalar_cycles, release.cycle);
  stalled_ += scalarSince_ - cu2asc_scalar_cycles;
  cu2asc_scalar_cycles = scalarSince_;
  busy_ = false;
  for (int other = kPipeV; other < kPipes; ++other) busy_ |= issued_[other] > clocks_[kPipeS].ticks[other];
}

void Pipes::drain() {
  Release all = release(kPipeS);
  all.clock.ticks.fill(tick_);
  all.cycle = std::max({all.cycle, std::ranges::max(freeAt_), std::ranges::max(doneAt_)});
  acquire(kPipeS, all);
}

void Pipes::set(HardEvent event, int id) {
  requireId(event, id);
  const Pipe from = setterOf(event), to = waiterOf(event);
  Flag &flag = flags_[from][to][id];
  if (raised_[from][to] >> id & 1)
    fail("flag-misuse", text("flag ", id, " of ", nameOf(event), " is set twice with no wait between"),
         {{flag.site, "it was first set here"}});
  raised_[from][to] |= 1 << id;
  ++cu2asc_scalar_cycles;
  flag = {release(from), currentSite()};
}

void Pipes::wait(HardEvent event, int id) {
  requireId(event, id);
  const Pipe from = setterOf(event), to = waiterOf(event);
  if ((raised_[from][to] >> id & 1) == 0)
    fail("hang", text("pipe ", nameOf(to), " waits for flag ", id, " of ", nameOf(event), ", which is not set"));
  raised_[from][to] &= ~(1 << id);
  ++cu2asc_scalar_cycles;
  acquire(to, flags_[from][to][id].release);
  if (from == kPipeV && to == kPipeS && !lanesTakenAt_) lanesTakenAt_ = cu2asc_scalar_cycles;
}

void Pipes::requireNoFlags() const {
  for (int from = 0; from < kPipes; ++from) {
    for (int to = 0; to < kPipes; ++to) {
      if (raised_[from][to] == 0) continue;
      const int id = std::countr_zero(raised_[from][to]);
      failAt(
          flags_[from][to][id].site, "flag-misuse",
          text("flag ", id, " of ", nameOf(Pipe(from)), '_', nameOf(Pipe(to)), " is still set when the kernel ends"));
    }
  }
}

void setFlag(HardEvent event, int id) noexcept {
  if (id >= kFirstReservedId && id < Pipes::kEventIds &&
      (core().buffers.offeredIds[static_cast<size_t>(event)] >> id & 1) == 0)
    fail("flag-misuse", text("event id ", id, " is reserved for the system"));
  core().pipes.set(event, id);
}

void waitFlag(HardEvent event, int id) noexcept { core().pipes.wait(event, id); }

void pipeBarrier(pipe_t pipe) noexcept {
  if (pipe == PIPE_S) fail("bad-parameter", "there is no barrier for pipe S");
  ++cu2asc_scalar_cycles;
  if (pipe == PIPE_ALL)
    core().pipes.drain();
  else
    core().pipes.order(pipeOf(pipe), pipeOf(pipe));
}

void lockMutex(pipe_t pipe, uint32_t id, bool locks) noexcept {
  constexpr uint32_t kMutexes = 32;
  if (id >= kMutexes || pipe == PIPE_ALL)
    fail("flag-misuse", text("a mutex takes one pipe and an id below ", kMutexes));
  core().buffers.mutexes.resize(kMutexes);
  Mutex &mutex = core().buffers.mutexes[id];
  if (locks && mutex.holder != kPipes)
    fail("hang", text("pipe ", nameOf(pipeOf(pipe)), " waits for mutex ", id, ", which is locked"),
         {{mutex.site, "it was locked here"}});
  if (!locks && mutex.holder != pipeOf(pipe))
    fail("flag-misuse", text("pipe ", nameOf(pipeOf(pipe)), " unlocks mutex ", id, ", which it has not locked"));
  ++cu2asc_scalar_cycles;
  if (locks) core().pipes.acquire(pipeOf(pipe), mutex.release);
  mutex = locks ? Mutex{{}, pipeOf(pipe), currentSite()} : Mutex{core().pipes.release(pipeOf(pipe))};
}

int64_t systemCycle() noexcept {
  constexpr double kCounterMegahertz = 50;
  if (world::isScripted()) return world::readDeviceClock();
  // A loop that waits for the counter has to see it move.
  return static_cast<int64_t>(static_cast<double>(++cu2asc_scalar_cycles) * kCounterMegahertz / target().megahertz);
}

} // namespace cu2asc::sim
