/// The patterns that kernels are made of. Each is defined behaviour, and free of races, whatever fills its holes.
///
/// A hole is `$` and a character:
///
///   a type's letter   an expression of that type, never a constant one
///   T  V  N  K        for the pattern's own type: an expression, a variable, the type's name, a literal
///   U  C              an int and a bool that are equal in all threads of a block
///   X                 a fresh name            #  a number from 1 to 9          <  a number from 1 to 31
///   @  L              a block, a loop's body  =  a block that all threads of the CUDA block reach together
#pragma once

#include <span>
#include <string_view>
#include <vector>

namespace cu2asc::differential {

struct Type {
  char letter;
  std::string_view name;
  std::vector<std::string_view> literals;
  std::vector<std::string_view> expressions;
  std::vector<std::string_view> updates; ///< Statements that change `$V`.
};

const Type &typeOf(char letter);

/// What a statement needs of the place where it stands.
enum Need : unsigned {
  kRich = 1,      ///< The kernel is not meant to be a plain map.
  kInLoop = 2,    ///< `break` and `continue` skip no barrier.
  kMayReturn = 4, ///< No warp operation counts on this thread.
  kConverged = 8, ///< All live threads of the block are here. `t` and `kThreads` are in scope.
  kTile = 16,     ///< No other thread is reading `tile`, which has the statement's type.
  kWarps = 32,    ///< No thread has returned. `lane`, `lanes` and `mask` describe the warp.
  kAtomics = 64,  ///< `bins` and `sums` are in scope.
  kOwnBin = 128,  ///< `bins[64 + i]` is this thread's alone.
};

struct Pattern {
  std::string_view text;
  unsigned needs = 0;
  std::string_view types = {};  ///< The letters that the pattern's own type may have; empty for any.
  std::string_view offers = {}; ///< A type's letter or T, and then an expression that the pattern's blocks may use.
  unsigned weight = 1;
};

std::span<const Pattern> statementPatterns();

/// Functions that the two sides may round differently, of a bounded argument.
std::span<const std::string_view> approximatePatterns();

} // namespace cu2asc::differential
