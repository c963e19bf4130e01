/// Damages one line of a generated kernel at a time, and lists the mutants that `verify --against` still passes.
#include "tests/harness/Tool.h"

#include <CLI/CLI.hpp>
#include <iostream>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>
#include <random>

namespace cu2asc::test {
namespace {

namespace fs = std::filesystem;
using Lines = std::vector<std::string>;

/// Each is a pattern and its replacement.
constexpr std::array<std::pair<const char *, const char *>, 22> kMutations = {{
    {R"(^ *[A-Za-z_][A-Za-z0-9_:.<>]*\(.*\);$)", ""}, // A dropped call: an instruction, a copy or a wait.
    {R"(::Add\()", "::Sub("},
    {R"(::Sub\()", "::Add("},
    {R"(::Mul\()", "::Add("},
    {R"(::Div\()", "::Mul("},
    {R"(::Adds\()", "::Muls("},
    {R"(::Muls\()", "::Adds("},
    {R"(::Max(s?)\()", "::Min\\1("},
    {R"(::Min(s?)\()", "::Max\\1("},
    {R"(CMPMODE::(LT|GT|LE|GE|EQ))", "CMPMODE::NE"},
    {R"(([Cc]ount|[Ll]anes)\))", "\\1 - 1)"},
    {R"( \+ )", " - "},
    {R"( - )", " + "},
    {R"( \* ([a-zA-Z0-9(]))", " + \\1"},
    {R"( < )", " <= "},
    {R"( > )", " < "},
    {R"( == )", " != "},
    {R"( && )", " || "},
    {R"(([ (])0([,;)]))", "\\1(1)\\2"},
    {R"(([ (][1-9][0-9]*)([,;)]))", "\\1 + 1\\2"},
    {R"(([0-9]\.[0-9]+f))", "(\\1 * 1.01f + 0.01f)"},
    {R"(GetBlockIdx\(\))", "GetBlockIdx() / 2"},
}};

struct Mutant {
  fs::path program;
  std::size_t line;
  std::string text;
};

Lines linesOf(const fs::path &file) {
  const std::string text = readFile(file).value();
  Lines lines;
  for (const llvm::StringRef line : llvm::split(text, '\n')) lines.push_back(line.str());
  return lines;
}

class Campaign {
public:
  void addProgram(const fs::path &program) {
    if (runTool({"translate", program, "-o", folderOf(program)}).exitCode != 0)
      throw std::runtime_error("cannot translate " + program.string());
    const Lines lines = linesOf(translationOf(program));
    std::vector<Mutant> &mutants = byProgram_.emplace_back();
    bool isInKernel = false;
    for (const auto [number, text] : llvm::enumerate(lines)) {
      const llvm::StringRef line = text;
      isInKernel = line.starts_with("class Kernel") || (isInKernel && line != "};");
      if (!isInKernel || line.ltrim().starts_with("//") || line.contains("__aicore__")) continue;
      for (const auto &[pattern, replacement] : kMutations)
        if (const std::string mutated = llvm::Regex(pattern).sub(replacement, line); mutated != line)
          mutants.push_back({program, number, mutated});
    }
  }

  /// Takes the programs in turn. A mutant that does not compile shows nothing, and is not counted.
  void run(unsigned seed, int count) {
    std::mt19937 random(seed);
    std::map<std::string, int> verdicts;
    for (std::size_t turn = 0; count > 0 && !byProgram_.empty(); ++turn) {
      std::vector<Mutant> &mutants = byProgram_[turn % byProgram_.size()];
      if (!mutants.empty()) {
        std::swap(mutants[random() % mutants.size()], mutants.back());
        if (const std::string verdict = attempt(mutants.back()); verdict != "refused") {
          ++verdicts[verdict];
          --count;
        }
        mutants.pop_back();
      }
      std::erase_if(byProgram_, [](const std::vector<Mutant> &left) { return left.empty(); });
    }
    for (const auto &[verdict, times] : verdicts) std::cout << times << ' ' << verdict << '\n';
  }

private:
  fs::path folderOf(const fs::path &program) const { return scratch_ / program.stem(); }
  fs::path translationOf(const fs::path &program) const {
    return folderOf(program) / program.filename().replace_extension(".asc");
  }

  std::string attempt(const Mutant &mutant) const {
    const fs::path file = translationOf(mutant.program);
    const Lines original = linesOf(file);
    Lines damaged = original;
    damaged[mutant.line] = mutant.text;
    writeSource(scratch_, file.string(), llvm::join(damaged, "\n"));
    const Outcome outcome = runWithReport({"verify", mutant.program, "--against", folderOf(mutant.program), "--cache",
                                           scratch_ / "cache", "--timeout", "60"});
    writeSource(scratch_, file.string(), llvm::join(original, "\n"));
    if (outcome.exitCode == 0)
      std::cout << file.filename().string() << ':' << mutant.line + 1 << " survives\n-" << original[mutant.line]
                << "\n+" << mutant.text << '\n'
                << outcome.err << std::flush;
    return outcome.verdict();
  }

  ScratchFolder scratch_;
  std::vector<std::vector<Mutant>> byProgram_;
};

} // namespace
} // namespace cu2asc::test

int main(int argc, char **argv) try {
  CLI::App app("Tests verify with one-line mutations of generated kernels");
  std::vector<std::filesystem::path> programs;
  unsigned seed = 1;
  int count = 200;
  app.add_option("programs", programs, "CUDA programs of one file each")->required()->check(CLI::ExistingFile);
  app.add_option("--seed", seed)->capture_default_str();
  app.add_option("--count", count, "How many mutants")->capture_default_str();
  CLI11_PARSE(app, argc, argv);

  cu2asc::test::Campaign campaign;
  for (const std::filesystem::path &program : programs) campaign.addProgram(program);
  campaign.run(seed, count);
} catch (const std::exception &error) {
  std::cerr << error.what() << '\n';
  return 1;
}
