/// Replaces the clocks and `std::random_device` with scripted ones while a program is being verified.
///
/// Each reading is a millisecond after the one before. Shared libraries keep the real clocks: they read them at
/// moments that differ from run to run, and they time their waits by them.
#include "Internal.h"

#include <atomic>
#include <chrono>
#include <ctime>
#include <link.h>
#include <random>
#include <sys/random.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <unistd.h>

namespace cu2asc::world {
namespace {

using namespace std::chrono_literals;
using std::chrono::nanoseconds;

constexpr nanoseconds kScriptedEpoch = 1'700'000'000s;

bool isInMainProgram(const void *code) {
  // The main program is always the first object.
  const auto holds = [](dl_phdr_info *object, std::size_t, void *address) {
    for (int i = 0; i < object->dlpi_phnum; ++i) {
      const auto &segment = object->dlpi_phdr[i];
      if (reinterpret_cast<std::uintptr_t>(address) - object->dlpi_addr - segment.p_vaddr < segment.p_memsz) return 1;
    }
    return -1;
  };
  return dl_iterate_phdr(holds, const_cast<void *>(code)) == 1;
}

nanoseconds readClock(clockid_t clock, const void *caller) {
  static std::atomic<std::int64_t> readings;
  if (isScripted() && isInMainProgram(caller))
    return (clock == CLOCK_REALTIME ? kScriptedEpoch : 0s) + ++readings * 1ms;
  timespec now{};
  syscall(SYS_clock_gettime, clock, &now);
  return std::chrono::seconds(now.tv_sec) + nanoseconds(now.tv_nsec);
}

} // namespace

void linkClocks() {}

std::int64_t readDeviceClock() {
  constexpr std::int64_t kStillReadings = 1 << 20;
  constexpr std::int64_t kCyclesPerReading = 1000; // Steps this large let a kernel that spins for a time end soon.
  static std::atomic<std::int64_t> readings = isScripted() ? -kStillReadings : 0;
  return std::max<std::int64_t>(++readings, 0) * kCyclesPerReading;
}

double nextEventTime() {
  static std::atomic<std::int64_t> events;
  return static_cast<double>(++events);
}

} // namespace cu2asc::world

using cu2asc::world::readClock;
using namespace std::chrono_literals;

// All are weak, so that a program may define its own.
extern "C" {

[[gnu::weak]] int clock_gettime(clockid_t clock, timespec *time) noexcept {
  const auto now = readClock(clock, __builtin_return_address(0));
  *time = {now / 1s, now % 1s / 1ns};
  return 0;
}

[[gnu::weak]] int gettimeofday(timeval *time, void *) noexcept {
  const auto now = readClock(CLOCK_REALTIME, __builtin_return_address(0));
  *time = {now / 1s, now % 1s / 1us};
  return 0;
}

[[gnu::weak]] time_t time(time_t *result) noexcept {
  const time_t now = readClock(CLOCK_REALTIME, __builtin_return_address(0)) / 1s;
  return result ? *result = now : now;
}

[[gnu::weak]] clock_t clock() noexcept {
  return readClock(CLOCK_PROCESS_CPUTIME_ID, __builtin_return_address(0)) / 1us;
}

[[gnu::weak]] double omp_get_wtime() { return readClock(CLOCK_MONOTONIC, __builtin_return_address(0)) / 1.0s; }

} // extern "C"

std::chrono::system_clock::time_point std::chrono::system_clock::now() noexcept {
  return time_point(readClock(CLOCK_REALTIME, __builtin_return_address(0)));
}

std::chrono::steady_clock::time_point std::chrono::steady_clock::now() noexcept {
  return time_point(readClock(CLOCK_MONOTONIC, __builtin_return_address(0)));
}

std::random_device::result_type std::random_device::_M_getval() {
  static std::atomic<result_type> draws;
  if (cu2asc::world::isScripted()) return std::mt19937(++draws)();
  result_type value = 0;
  getrandom(&value, sizeof value, 0);
  return value;
}
