#include "core/Target.h"

#include "EmbeddedRules.h"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace cu2asc::sim {
namespace {

constexpr std::array kTypeNames = {"int4",  "int8",   "uint8", "int16",    "uint16", "int32",  "uint32",
                                   "int64", "uint64", "half",  "bfloat16", "float",  "double", "this type"};
constexpr std::array kMemoryNames = {"GM", "UB", "L1", "L0A", "L0B", "L0C", "BIAS", "FIXBUF"};
constexpr std::array kModeNames = {"NONE", "RINT", "FLOOR", "CEIL", "ROUND", "TRUNC", "ODD"};
#define CU2ASC_NAME(name) #name,
constexpr std::array kOperationNames = {CU2ASC_VECTOR_OPERATIONS(CU2ASC_NAME)};
#undef CU2ASC_NAME

size_t indexIn(const auto &names, const std::string &name) {
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) throw std::invalid_argument("rules/targets/ has the unknown name " + name);
  return found - names.begin();
}

uint32_t setOf(const auto &names, const nlohmann::json &members) {
  uint32_t set = 0;
  for (const nlohmann::json &member : members) set |= 1U << indexIn(names, member);
  return set;
}

nlohmann::json rulesOf(uint32_t architecture) {
  nlohmann::json rules;
  for (const char *text : kTargetRules) {
    rules.merge_patch(nlohmann::json::parse(text));
    if (rules.at("architecture") == architecture) return rules;
  }
  throw std::invalid_argument("rules/targets/ has no architecture " + std::to_string(architecture));
}

void parseThreads(const nlohmann::json &rules, Target &parsed) {
  const nlohmann::json &threads = rules.at("threads"), &registers = rules.at("registers");
  parsed.threads = {threads.at("most"),           threads.at("usable_ub_bytes"),    threads.at("start_cycles"),
                    threads.at("barrier_cycles"), threads.at("global_line_cycles"), threads.at("cold_line_cycles"),
                    threads.at("slots_per_cycle")};
  parsed.registers = {registers.at("start_cycles"), registers.at("operation_cycles"),
                      registers.at("float_divide_cycles"), registers.at("integer_divide_cycles")};
  parsed.returningAtomicNanoseconds = rules.at("atomics").at("returning_ns");
  parsed.plainAtomicNanoseconds = rules.at("atomics").at("plain_ns");
}

Target parseTarget(const nlohmann::json &rules) {
  const nlohmann::json &dma = rules.at("dma"), &scalar = rules.at("scalar_cycles");
  Target parsed{.soc = rules.at("soc"),
                .architecture = rules.at("architecture"),
                .megahertz = rules.at("megahertz"),
                .vectorCores = rules.at("vector_cores"),
                .cubeCores = rules.at("cube_cores"),
                .usableUnifiedBytes = rules.at("usable_ub_bytes"),
                .globalBytes = rules.at("global_bytes"),
                .l2Bytes = rules.at("l2_bytes"),
                .launchBaseMicroseconds = rules.at("launch").at("base_us"),
                .launchPerCoreMicroseconds = rules.at("launch").at("per_core_us"),
                .hbmBytesPerMicrosecond = rules.at("memory_system").at("hbm_bytes_per_us"),
                .l2BytesPerMicrosecond = rules.at("memory_system").at("l2_bytes_per_us"),
                .dmaIssue = dma.at("issue_cycles"),
                .readLatency = dma.at("read_latency_cycles"),
                .writeLatency = dma.at("write_latency_cycles"),
                .hbmRate = dma.at("hbm_bytes_per_cycle"),
                .l2ReadRate = dma.at("l2_read_bytes_per_cycle"),
                .writeRate = dma.at("write_bytes_per_cycle"),
                .issue = scalar.at("issue"),
                .cacheMiss = scalar.at("cache_miss"),
                .cacheClean = scalar.at("cache_clean"),
                .coreSignal = scalar.at("core_signal"),
                .vectorStart = rules.at("vector_start_cycles"),
                .blockCycles = rules.at("launch").at("block_cycles"),
                .largestPiece = rules.at("memory_system").at("largest_piece_bytes"),
                .subnormalCost = rules.value("vector_subnormal_cost", 0U),
                .emptyCountIsHarmless = rules.value("empty_count_is_harmless", true),
                .hasManagedMemory = rules.value("managed_memory", true)};
  if (rules.contains("threads")) parseThreads(rules, parsed);
  const nlohmann::json &cycles = rules.at("cube").at("cycles"), &speeds = rules.at("cube").at("bytes_per_cycle");
  parsed.cube = {cycles.at("multiply_start"),
                 cycles.at("fractal"),
                 cycles.at("float_fractal"),
                 cycles.at("load_start"),
                 speeds.at("L1"),
                 speeds.at("L0A"),
                 speeds.at("L0B"),
                 speeds.at("tables"),
                 rules.at("cube").value("left_by_columns", false)};
  for (const auto &[name, bytes] : rules.at("memory_bytes").items())
    parsed.memoryBytes[indexIn(kMemoryNames, name)] = bytes;
  for (size_t i = 0; i < kOperations; ++i) {
    const nlohmann::json &rule = rules.at("vector").at(kOperationNames[i]), &rates = rule.at("lanes_per_cycle");
    parsed.vector[i] = {setOf(kTypeNames, rule.at("types")), rates.at(0), rates.at(1)};
  }
  for (const auto &[name, rule] : rules.at("library").items())
    parsed.library[name] = {setOf(kTypeNames, rule.at("types")), rule.at("instructions"), rule.at("scratch"),
                            rule.value("in_place", false)};
  for (const nlohmann::json &cast : rules.at("casts"))
    parsed.castModes[indexIn(kTypeNames, cast.at("from"))][indexIn(kTypeNames, cast.at("to"))] =
        setOf(kModeNames, cast.at("modes"));
  return parsed;
}

} // namespace

const char *nameOf(DataType type) { return kTypeNames[static_cast<size_t>(type)]; }
const char *nameOf(Hardware memory) { return kMemoryNames[static_cast<size_t>(memory)]; }
const char *nameOf(Operation operation) { return kOperationNames[static_cast<size_t>(operation)]; }
const char *nameOf(AscendC::RoundMode mode) { return kModeNames[static_cast<size_t>(mode)]; }

const Target *chosenTarget = nullptr;

extern "C" void cu2asc_choose_target(uint32_t architecture) {
  if (chosenTarget == nullptr || chosenTarget->architecture != architecture)
    chosenTarget = new Target(parseTarget(rulesOf(architecture)));
}

std::string fixFor(std::string_view id) {
  const nlohmann::json rules = nlohmann::json::parse(kDiagnosticRules);
  for (const nlohmann::json &kind : rules.at("diagnostics"))
    if (kind.at("id") == id) return kind.at("fix");
  return {};
}

} // namespace cu2asc::sim
