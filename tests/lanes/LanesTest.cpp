#include "common/Resources.h"
#include "tests/harness/Tool.h"

#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <map>
#include <set>

namespace cu2asc::test {
namespace {

using nlohmann::json;

json readJson(const std::filesystem::path &path) { return json::parse(readFile(path).value()); }

std::string replaced(llvm::StringRef text, llvm::StringRef from, llvm::StringRef to) {
  llvm::SmallVector<llvm::StringRef> pieces;
  text.split(pieces, from);
  return llvm::join(pieces, to);
}

std::string laneType(const std::string &type) {
  if (type == "bool") return "uint8_t";
  if (type == "f16") return "half";
  return type == "f32" || type == "bf16" ? "float" : "int32_t";
}

std::string scalarType(const std::string &type) {
  if (type == "bool") return type;
  if (type.front() != 'i' && type.front() != 'u') return laneType(type);
  return (type.front() == 'u' ? "uint" : "int") + type.substr(1) + "_t";
}

/// CUDA's bound for each function that has one.
std::map<std::string, unsigned> ulpBounds() {
  std::map<std::string, unsigned> bounds;
  const json rules = readJson(sourcePath("rules/device/float.json"));
  for (const json &function : rules.at("functions")) bounds[function.at("cuda")] = function.value("ulp", 0U);
  return bounds;
}

/// The two files that `programs/rules.asc` includes: a function for each distinct statement, and a row for each case.
class RuleCases {
public:
  void add(const json &rule, const std::string &type) {
    const std::string op = rule.at("op");
    const bool compares = std::set<std::string>{"eq", "ne", "lt", "le", "gt", "ge"}.contains(op);
    const std::string to = rule.value("to", compares ? "bool" : type);
    std::string statement = replaced(rule.at("emit").get<std::string>(), "{dst}", "o.Dst<" + laneType(to) + ">()");
    statement = replaced(replaced(statement, "{scratch}", "o.scratch"), "{count}", "o.count");
    std::string operands;
    for (const char name : {'a', 'b', 'c'}) {
      const std::string placeholder{'{', name, '}'};
      if (statement.find(placeholder) == std::string::npos) break;
      const std::string operandType = op == "select" && name == 'a' ? "bool" : type;
      const bool isScalar = rule.value("scalars", "").find(name) != std::string::npos;
      const std::string getter = isScalar ? "o.Scalar<" + scalarType(operandType) : "o.Tensor<" + laneType(operandType);
      statement = replaced(statement, placeholder, getter + ">(" + std::to_string(operands.size()) + ")");
      operands += isScalar ? 's' : 't';
    }
    const size_t number = numbers_.emplace(statement, numbers_.size()).first->second;
    rows_ += '{' +
             llvm::formatv(R"("{0}", "{1}", "{2}", "{3}", {4}, {5}, {6}, {7}, {8})", op, type, to, operands,
                           rule.at("inPlace").get<bool>(), rule.value("scratch", 0), rule.value("laneNumbers", false),
                           bounds_[op], number)
                 .str() +
             "},\n";
  }

  void write(const ScratchFolder &folder) const {
    std::string functions;
    std::string dispatch = "__aicore__ inline void Apply(uint32_t statement, Operands &o) {\n  switch (statement) {\n";
    for (const auto &[statement, number] : numbers_) {
      const std::string name = "Statement" + std::to_string(number);
      functions +=
          llvm::formatv("__aicore__ __attribute__((noinline)) void {0}(Operands &o) {{ {1}; }\n", name, statement);
      dispatch += llvm::formatv("  case {0}: return {1}(o);\n", number, name);
    }
    writeSource(folder, "statements.inc", functions + dispatch + "  }\n}\n");
    writeSource(folder, "cases.inc", rows_);
  }

private:
  std::map<std::string, unsigned> bounds_ = ulpBounds();
  std::map<std::string, size_t> numbers_;
  std::string rows_;
};

void expectPass(const std::string &program, std::vector<std::string> options = {}) {
  options.insert(options.begin(),
                 {"run", sourcePath("tests/lanes/programs/" + program), "-I", sourcePath("runtime/support")});
  const Outcome outcome = runTool(options);
  EXPECT_EQ(outcome.exitCode, 0) << outcome.err;
  EXPECT_THAT(outcome.out, testing::StartsWith("PASS"));
}

TEST(Lanes, EveryRuleHasCudasMeaning) {
  const std::set<std::string> memoryOperations = {"unpack", "pack", "load", "store", "gather"};
  RuleCases cases;
  const json rules = readJson(sourcePath("rules/vector/a2.json"));
  for (const json &rule : rules.at("operations")) {
    if (memoryOperations.contains(rule.at("op"))) continue;
    for (const json &type : rule.at("types")) cases.add(rule, type);
  }
  const ScratchFolder folder;
  cases.write(folder);
  // Keeps the generated files, for a build of the same program on a real device.
  if (const char *kept = std::getenv("CU2ASC_KEEP_RULE_CASES")) {
    std::filesystem::copy(folder.path(), kept,
                          std::filesystem::copy_options::recursive | std::filesystem::copy_options::overwrite_existing);
  }
  expectPass("rules.asc", {"-I", folder.path()});
}

TEST(Lanes, MoveToAndFromMemoryOfEveryTypeAndStride) { expectPass("lane_memory.asc"); }

TEST(Lanes, MoveAsRowsUnderAnyMask) { expectPass("lane_rows.asc"); }

TEST(Lanes, MoveToAndFromSharedMemory) { expectPass("shared_lanes.asc"); }

TEST(Lanes, ShuffleVoteAndFold) { expectPass("across_lanes.asc"); }

TEST(GlobalMemory, KeepsEveryCoresStoresAndAtomics) { expectPass("global_memory.asc"); }

} // namespace
} // namespace cu2asc::test
