#include "translator/cases/Case.h"

#include "common/Json.h"
#include "translator/cases/Formula.h"

namespace cu2asc::cases {
namespace {

using nlohmann::json;

constexpr int kCaseVersion = 1;

/// A list becomes formulas with commas between.
std::string formulaOf(const json &value, const std::string &field) {
  if (value.is_string()) return value;
  if (value.is_primitive()) return value.dump();
  if (!value.is_array() || !llvm::all_of(value, std::mem_fn(&json::is_primitive)))
    throw BadCase("'" + field + "' must be a number, a formula or a list of them");
  return llvm::join(llvm::map_range(value, [&](const json &item) { return formulaOf(item, field); }), ", ");
}

Case readFields(const json &fields, const std::filesystem::path &folder) {
  requireVersion(fields, kCaseVersion);
  allowOnly(fields, {"version", "kernel", "entry", "sizes", "grid", "block", "shared", "args", "ranges", "expect",
                     "host", "seed", "sweep"});
  if (fields.contains("kernel") == fields.contains("entry")) throw BadCase("give either 'kernel' or 'entry'");
  Case read{.isEntry = fields.contains("entry")};
  read.function = fieldOr(fields, read.isEntry ? "entry" : "kernel", std::string());
  for (const auto &[name, formula] :
       {std::pair("grid", &read.grid), {"block", &read.block}, {"shared", &read.sharedBytes}})
    if (fields.contains(name)) *formula = formulaOf(fields[name], name);
  using Members = std::map<std::string, json>;
  for (const auto &[name, value] : fieldOr(fields, "sizes", Members())) {
    if (!value.is_number_unsigned() || value > INT64_MAX) throw BadCase("size '" + name + "' must be a whole number");
    read.sizes[name] = value;
  }
  for (const auto &[name, value] : fieldOr(fields, "args", Members())) {
    const std::string argument = formulaOf(value, name);
    read.arguments[name] = namesFile(argument) ? (folder / argument).string() : argument;
  }
  for (const auto &[name, value] : fieldOr(fields, "ranges", Members())) read.ranges[name] = formulaOf(value, name);
  for (const auto &[name, file] : fieldOr(fields, "expect", std::map<std::string, std::string>()))
    read.expected[name] = folder / file;
  read.hostBuffers = fieldOr(fields, "host", read.hostBuffers);
  if (!fields.value("seed", json(1U)).is_number_unsigned()) throw BadCase("'seed' must be a whole number");
  read.seed = fieldOr(fields, "seed", read.seed);
  read.sweeps = fieldOr(fields, "sweep", read.sweeps);
  return read;
}

} // namespace

bool namesFile(std::string_view argument) { return argument.ends_with(".npy"); }

bool Case::usesFiles() const {
  return !expected.empty() || llvm::any_of(llvm::make_second_range(arguments), namesFile);
}

Case parseCase(std::string_view text, const std::filesystem::path &folder) try {
  return readFields(parseSettings(text), folder);
} catch (const std::runtime_error &error) {
  throw BadCase(error.what());
}

std::set<std::string> namesUsed(const Case &given) {
  std::set<std::string> used = namesIn(given.grid + ',' + given.block + ',' + given.sharedBytes);
  for (const auto *formulas : {&given.arguments, &given.ranges})
    for (const std::string &formula : llvm::make_second_range(*formulas))
      if (!namesFile(formula)) used.merge(namesIn(formula));
  return used;
}

void promoteSizes(Case &given) {
  const std::set<std::string> used = namesUsed(given);
  for (auto &[name, formula] : given.arguments)
    if (std::int64_t value = 0; used.contains(name) && !llvm::StringRef(formula).getAsInteger(10, value) && value > 0 &&
                                given.sizes.emplace(name, value).second)
      formula = name;
}

std::string describe(const Sizes &sizes) {
  return llvm::join(
      llvm::map_range(sizes, [](const auto &size) { return size.first + '=' + std::to_string(size.second); }), " ");
}

} // namespace cu2asc::cases
