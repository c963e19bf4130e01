#include "tests/benchmarks/Estimate.h"

#include "tests/harness/Tool.h"

#include <map>

namespace cu2asc::benchmark {
namespace {

using nlohmann::json;

json reportOf(std::vector<std::string> command, const Size &size) {
  if (!size.empty()) command.emplace_back("--");
  for (const std::int64_t extent : size) command.push_back(std::to_string(extent));
  const test::Outcome outcome = test::runWithReport(command);
  if (outcome.exitCode != 0) {
    throw std::runtime_error("'cu2asc " + command.front() + "' exited with " + std::to_string(outcome.exitCode) + '\n' +
                             outcome.err);
  }
  return outcome.report;
}

Estimate estimateOf(const json &report) {
  Estimate estimate;
  double longest = 0;
  for (const json &kernel : report.at("kernels")) {
    const double launch = kernel.value("launch_us", 0.0);
    const double time = kernel.value("estimated_us", 0.0) - launch;
    estimate.microseconds += time;
    estimate.launchMicroseconds += launch;
    if (time > longest) estimate.lowering = kernel.value("lowering", "");
    longest = std::max(longest, time);
  }
  if (estimate.microseconds <= 0) throw std::runtime_error("no kernel ran");

  std::map<std::string, double> busy;
  for (const json &kernel : report.value("busy_us", json::object())) {
    for (const auto &[pipe, time] : kernel.items()) busy[pipe] += time.get<double>();
  }
  for (const auto &[pipe, time] : busy) {
    if (time / estimate.microseconds <= estimate.busyShare) continue;
    estimate.busiestPipe = pipe;
    estimate.busyShare = time / estimate.microseconds;
  }
  return estimate;
}

} // namespace

double workOf(const Size &size) {
  double work = 1;
  for (const std::int64_t extent : size) work *= static_cast<double>(extent);
  return work;
}

Estimate verify(const std::filesystem::path &program, const Size &size, const std::string &lowering) {
  return estimateOf(reportOf({"verify", program, "--lowering=" + lowering}, size));
}

Estimate run(const std::filesystem::path &program, const Size &size) {
  if (program.extension() == ".asc") return estimateOf(reportOf({"run", program, "--time-limit=0"}, size));
  const ScratchFolder translation;
  reportOf({"translate", program, "-o", translation.path()}, {});
  return estimateOf(reportOf({"run", translation.path(), "--time-limit=0"}, size));
}

} // namespace cu2asc::benchmark
