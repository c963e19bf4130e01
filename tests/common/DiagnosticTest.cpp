#include "common/Diagnostic.h"

#include <gtest/gtest.h>
#include <set>

namespace cu2asc {
namespace {

TEST(Diagnostics, EveryKindHasOneIdWithACauseAndAFix) {
  std::set<std::string> ids;
  for (const DiagnosticKind &kind : diagnosticKinds()) {
    EXPECT_TRUE(ids.insert(kind.id).second) << kind.id;
    EXPECT_FALSE(kind.cause.empty() || kind.fix.empty()) << kind.id;
  }
}

TEST(Diagnostics, RepeatsAreDropped) {
  Diagnostics diagnostics;
  diagnostics.add("usage", {"a.cu", 3, 1}, "wrong");
  diagnostics.add("usage", {"a.cu", 3, 1}, "wrong");
  diagnostics.add("usage", {"a.cu", 4, 1}, "wrong");
  EXPECT_EQ(diagnostics.all().size(), 2U);
  EXPECT_TRUE(diagnostics.hasErrors());
}

TEST(Diagnostics, AnUnknownIdIsOurBug) { EXPECT_THROW(Diagnostics().add("no-such-id", {}, ""), std::logic_error); }

} // namespace
} // namespace cu2asc
