/// Fills the holes of Grammar.h's patterns at random.
#pragma once

#include "tests/differential/generator/Code.h"
#include "tests/differential/generator/Grammar.h"

#include <random>

namespace cu2asc::differential {

class Random {
public:
  explicit Random(uint64_t seed) : engine_(seed) {}

  // The standard distributions differ between libraries, and a seed must mean one kernel everywhere.
  int below(size_t limit) { return static_cast<int>(engine_() % limit); }
  bool percent(int chance) { return below(100) < chance; }
  template <class Range> auto among(const Range &range) { return range[below(std::size(range))]; }
  template <class T> T among(std::initializer_list<T> choices) { return choices.begin()[below(choices.size())]; }

private:
  std::mt19937_64 engine_;
};

/// Something that an expression may read. Its text is a pattern.
struct Operand {
  char type;
  std::string text;
  bool writable = false;
  bool uniform = false;
};

/// What is allowed at one place in a kernel.
struct Scope {
  std::string palette; ///< The letters of the types in use. Always has `i` and `b`.
  std::vector<Operand> operands;
  unsigned abilities = 0; ///< The `Need`s that are met.
  char tileType = 0;
  int depth = 0;
};

class Writer {
public:
  explicit Writer(Random &random) : random_(random) {}

  Code expression(char type, const Scope &scope, int depth = 2);
  Code statements(int count, const Scope &scope);
  /// Fills a pattern that has no blocks and no `$V`.
  Code fill(std::string_view pattern, char type, const Scope &scope, int depth = 2);
  /// Ends in an underscore, so that no name is part of another.
  std::string freshName(std::string_view stem);

private:
  struct Binding;

  Code operand(char type, const Scope &scope, int depth);
  Code statement(const Scope &scope);
  Code block(char hole, const Binding &binding, const Scope &outer);
  Code fill(const Binding &binding, const Scope &scope, int depth);

  Random &random_;
  int names_ = 0;
};

} // namespace cu2asc::differential
