/// The stacks that threads run on. They are kept for later threads, since there can be a hundred thousand.
#pragma once

#include <boost/context/fiber.hpp>
#include <cstdint>

namespace cu2asc::sim {

class Fiber {
public:
  /// Gives an idle fiber, which calls `work` when it is first resumed and is idle again once that returns.
  static Fiber *take(void (*work)(Fiber &));

  void resume() { own_ = std::move(own_).resume(); }
  void suspend() { caller_ = std::move(caller_).resume(); }

  bool holds(uintptr_t address) const { return address - bottom_ < kStackBytes; }

private:
  /// Far more than a thread's stack, since unoptimised code and the library's own frames need it.
  static constexpr size_t kStackBytes = 256 << 10;

  Fiber();

  boost::context::fiber own_, caller_;
  void (*work_)(Fiber &) = nullptr;
  uintptr_t bottom_ = 0;
};

} // namespace cu2asc::sim
