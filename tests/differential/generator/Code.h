/// Generated source as a tree, which knows the ways in which it can be cut down and stay valid and race-free.
#pragma once

#include <string>
#include <vector>

namespace cu2asc::differential {

struct Code {
  enum class Kind {
    Text,        ///< Stays as it is. Its parts may shrink.
    Expression,  ///< May give way to a part of the same type, or to `simplest`.
    Statement,   ///< May go, or give way to a part that is a FreeBlock.
    FreeBlock,   ///< Statements that do not depend on the one around them.
    Declaration, ///< May go once nothing else mentions `name`.
  };

  Kind kind = Kind::Text;
  std::string text; ///< Printed before the parts.
  std::vector<Code> parts;
  char type = 0;
  std::string simplest;
  std::string name;
  bool needed = false; ///< The failure went away when this node was removed, or replaced by `simplest`.

  Code &operator<<(Code part);
  Code &operator<<(std::string_view more) { return *this << Code{.text = std::string(more)}; }

  std::string print() const;
};

/// The indexes that lead from the root to a node.
using Path = std::vector<size_t>;

struct Cut {
  Path path;
  Code replacement;
  size_t saving; ///< In characters.
};

/// Every cut that is not known to be in vain, the largest saving first.
std::vector<Cut> possibleCuts(const Code &root);

Code &nodeAt(Code &root, const Path &path);

std::string replaceAll(std::string text, std::string_view from, std::string_view to);

} // namespace cu2asc::differential
