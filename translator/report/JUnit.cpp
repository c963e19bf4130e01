#include "translator/report/Escape.h"
#include "translator/report/Print.h"
#include "translator/report/Results.h"

#include <sstream>

namespace cu2asc {
namespace {

/// A wrong or slow translation is a failure. A check that could not be made is an error, so that it never passes.
std::string problemOf(const CheckResult &result) {
  const int code = exitCode(result.report.verdict);
  return code == 0 ? "" : code == 1 ? "failure" : "error";
}

std::string testCase(const CheckResult &result) {
  std::ostringstream printed;
  printDiagnostics(printed, result.report.diagnostics);
  std::string text = llvm::formatv(R"(    <testcase classname="cu2asc" name="{0}" time="{1:f3}">)"
                                   "\n",
                                   forMarkup(result.name), result.seconds);
  if (const std::string problem = problemOf(result); !problem.empty()) {
    const std::vector<Diagnostic> &all = result.report.diagnostics.all();
    const auto first = llvm::find_if(all, [](const Diagnostic &diagnostic) {
      return findDiagnosticKind(diagnostic.id)->severity == Severity::Error;
    });
    text += llvm::formatv(R"(      <{0} type="{1}" message="{2}">{3}</{0}>)"
                          "\n",
                          problem, toString(result.report.verdict), first == all.end() ? "" : forMarkup(first->message),
                          forMarkup(printed.str()));
  } else if (!printed.str().empty()) {
    text += "      <system-err>" + forMarkup(printed.str()) + "</system-err>\n";
  }
  return text + "    </testcase>\n";
}

} // namespace

std::string junitText(const std::vector<CheckResult> &results) {
  std::string cases;
  double seconds = 0;
  for (const CheckResult &result : results) {
    cases += testCase(result);
    seconds += result.seconds;
  }
  const std::string totals = llvm::formatv(R"(name="cu2asc" tests="{0}" failures="{1}" errors="{2}" time="{3:f3}")",
                                           results.size(), std::ranges::count(results, "failure", problemOf),
                                           std::ranges::count(results, "error", problemOf), seconds);
  return "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites " + totals + ">\n  <testsuite " + totals +
         " skipped=\"0\">\n" + cases + "  </testsuite>\n</testsuites>\n";
}

} // namespace cu2asc
