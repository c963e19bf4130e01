#include "tests/fuzz/Parsers.h"

#include <gtest/gtest.h>
#include <random>

namespace cu2asc::test {
namespace {

TEST(Parsers, AcceptTheirExampleAndSurviveDamageToIt) {
  for (const Parser &parser : parsers()) {
    SCOPED_TRACE(parser.name);
    EXPECT_TRUE(parser.parse(parser.example));
    std::mt19937 random(1);
    const auto within = [&](const std::string &text) { return random() % (text.size() + 1); };
    for (int trial = 0; trial < 100; ++trial) {
      std::string input = parser.example;
      const std::size_t from = within(input);
      const std::string piece = input.substr(from, random() % 6);
      const std::size_t to = within(input);
      input.replace(to, random() % 4, piece);
      EXPECT_NO_THROW(parser.parse(input)) << input;
    }
  }
}

} // namespace
} // namespace cu2asc::test
