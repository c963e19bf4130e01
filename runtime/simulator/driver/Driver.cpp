#include "runtime/simulator/driver/Driver.h"

#include "common/Files.h"
#include "common/Resources.h"
#include "runtime/simulator/driver/Compile.h"

#include <llvm/Support/Program.h>

namespace cu2asc {

bool simulator::link(const std::vector<std::string> &inputs, const std::filesystem::path &output,
                     Diagnostics &diagnostics) {
  const std::filesystem::path library = libraryPath("libcu2asc_simulator.so");
  std::vector<std::string> command = {llvmTool("clang++").string(), "-o", output.string()};
  if (llvm::sys::findProgramByName("mold")) command.insert(command.end(), {"-fuse-ld=mold", "-Wl,--no-threads"});
  llvm::append_range(command, inputs);
  // GCC's own support library lacks the bfloat16_t conversions.
  command.insert(command.end(),
                 {library.string(), "-Xlinker", "-rpath", "-Xlinker", library.parent_path().string(),
                  "--rtlib=compiler-rt", "--unwindlib=libgcc", "-pthread", "-Wl,--as-needed", "-fopenmp"});
  const ScratchFolder scratch;
  const std::string log = (scratch / "link.log").string();
  const std::vector<llvm::StringRef> arguments(command.begin(), command.end());
  if (llvm::sys::ExecuteAndWait(command.front(), arguments, std::nullopt, {llvm::StringRef(), log, log}) == 0)
    return true;
  diagnostics.add("simulator-compile", {},
                  "linking failed:\n" + llvm::StringRef(readFile(log).value_or("")).trim().str());
  return false;
}

bool buildForSimulator(const Program &program, const std::filesystem::path &executable, Diagnostics &diagnostics) {
  simulator::CompileOptions options{
      .target = program.target, .isPureSimt = program.isPureSimt, .flushesSubnormals = false};
  for (const std::filesystem::path &folder : program.includeFolders)
    options.flags.push_back("-I" + normalPath(folder).string());
  for (const std::string &definition : program.definitions) options.flags.push_back("-D" + definition);
  // Much faster to build, for large programs that run briefly. Time estimates then mean nothing.
  if (std::getenv("CU2ASC_UNOPTIMIZED") != nullptr) options.flags.emplace_back("-O0");

  const ScratchFolder scratch;
  std::vector<std::string> objects;
  for (const std::filesystem::path &source : program.sources) {
    objects.push_back((scratch / (std::to_string(objects.size()) + ".o")).string());
    if (!simulator::compile(source, objects.back(), options, diagnostics)) return false;
  }
  llvm::append_range(objects, program.linkFlags);
  return simulator::link(objects, executable, diagnostics);
}

} // namespace cu2asc
