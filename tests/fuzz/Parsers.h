/// The parsers that we wrote, each behind one function that takes any bytes.
#pragma once

#include <string>
#include <vector>

namespace cu2asc::test {

struct Parser {
  std::string name;
  std::string example;
  /// Whether the input was accepted. Throws or crashes only on a bug.
  bool (*parse)(const std::string &input);
};

const std::vector<Parser> &parsers();

} // namespace cu2asc::test
