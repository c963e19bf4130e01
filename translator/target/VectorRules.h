/// What the vector unit can do exactly, as `rules/vector/` lists it.
#pragma once

#include "translator/ir/Type.h"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace cu2asc {

struct VectorRule {
  std::vector<std::string> types;
  std::string to;      ///< The result's type, where it is not the operands'.
  std::string scalars; ///< Which of the operands "a", "b" and "c" are scalars and not tensors.
  std::string emit;    ///< A call, with the placeholders {dst}, {a}, {b}, {c}, {scratch} and {count}.
  std::string header;  ///< Empty for a plain instruction, which nothing orders before the next.
  unsigned scratch = 0;
  bool inPlace = false;
  bool laneNumbers = false;
};

class VectorRules {
public:
  static const VectorRules &of(const std::string &target);

  /// Null if there is none.
  const VectorRule *find(std::string_view op, ir::Type type, ir::Type result, std::string_view scalars) const;

private:
  std::multimap<std::string, VectorRule, std::less<>> rules_;
};

} // namespace cu2asc
