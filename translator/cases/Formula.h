/// Arithmetic over a case's sizes, as in "(n + 255) / 256": C's `+ - * / %`, and `min`, `max` and `cdiv`.
#pragma once

#include "translator/cases/Case.h"

#include <vector>

namespace cu2asc::cases {

struct Number {
  long double value = 0; ///< It holds every 64-bit integer exactly.
  bool isInteger = true;
};

/// One number for each formula between commas. Throws `BadCase`.
std::vector<Number> evaluate(std::string_view formulas, const Sizes &sizes);

std::set<std::string> namesIn(std::string_view formulas);

} // namespace cu2asc::cases
