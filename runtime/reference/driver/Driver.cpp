#include "runtime/reference/driver/Driver.h"

#include "common/Files.h"
#include "common/Resources.h"
#include "runtime/cuda/Libraries.h"
#include "runtime/reference/driver/DeviceCode.h"
#include "runtime/reference/driver/Frontend.h"

#include <future>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Verifier.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Object/ObjectFile.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Support/ThreadPool.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/TargetParser/Host.h>

namespace cu2asc::reference {
namespace {

namespace fs = std::filesystem;

std::unique_ptr<llvm::TargetMachine> hostMachine() {
  const std::string triple = llvm::sys::getProcessTriple();
  std::string error;
  const llvm::Target *target = llvm::TargetRegistry::lookupTarget(triple, error);
  if (!target) throw std::runtime_error(error);
  // Not the host's own model: the bfloat16 instructions of newer ones flush small values to zero.
  const llvm::StringMap<bool> features = llvm::sys::getHostCPUFeatures();
  const bool isModern = llvm::all_of(std::array{"avx2", "bmi2", "f16c", "fma", "lzcnt", "movbe"},
                                     [&](const char *feature) { return features.lookup(feature); });
  llvm::TargetOptions options;
  options.AllowFPOpFusion = llvm::FPOpFusion::Strict;
  return std::unique_ptr<llvm::TargetMachine>(
      target->createTargetMachine(triple, isModern ? "x86-64-v3" : "", "", options, llvm::Reloc::PIC_));
}

void runPasses(llvm::Module &module, llvm::TargetMachine &machine, llvm::StringRef pipeline) {
  std::string problems;
  if (llvm::raw_string_ostream out(problems); llvm::verifyModule(module, &out))
    throw std::logic_error("the reference made invalid IR: " + problems);
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager components;
  llvm::ModuleAnalysisManager modules;
  llvm::PipelineTuningOptions tuning;
  tuning.LoopUnrolling = false; // With a check at every access, it costs more time than it saves.
  llvm::PassBuilder builder(&machine, tuning);
  builder.registerLoopAnalyses(loops);
  builder.registerFunctionAnalyses(functions);
  builder.registerCGSCCAnalyses(components);
  builder.registerModuleAnalyses(modules);
  builder.crossRegisterProxies(loops, functions, components, modules);
  llvm::ModulePassManager passes;
  llvm::cantFail(builder.parsePassPipeline(passes, pipeline));
  passes.run(module, modules);
}

void writeObject(llvm::Module &module, llvm::TargetMachine &machine, const fs::path &object) {
  llvm::SmallString<0> bytes;
  llvm::raw_svector_ostream out(bytes);
  llvm::legacy::PassManager passes;
  machine.addPassesToEmitFile(passes, out, nullptr, llvm::CodeGenFileType::ObjectFile);
  passes.run(module);
  if (const std::error_code error = writeFile(object, bytes.str())) throw std::system_error(error);
}

void buildDeviceSide(const Program &program, const Respell &respell, const fs::path &object, Diagnostics &diagnostics) {
  llvm::LLVMContext context;
  std::vector<std::unique_ptr<llvm::Module>> units(program.sources.size());
  for (std::size_t unit = 0; unit < units.size(); ++unit)
    if (isCudaSource(program.sources[unit]))
      units[unit] = compileDeviceSide(program, unit, respell, context, diagnostics);
  if (diagnostics.hasErrors()) return;

  const std::unique_ptr<llvm::TargetMachine> machine = hostMachine();
  DeviceCode code{std::make_unique<llvm::Module>("device", context)};
  llvm::Module &module = *code.module;
  module.setTargetTriple(machine->getTargetTriple().str());
  module.setDataLayout(machine->createDataLayout());

  mergeUnits(code, std::move(units));
  lowerPrimitives(module);
  runPasses(module, *machine, "function(sroa)");
  inlineFunctionsThatWait(module);
  // Only what keeps the types of stores and the order of blocks, which the instrumentation reads.
  runPasses(module, *machine, "always-inline,cgscc(inline,function(sroa,early-cse))");
  instrument(code);
  connectToLibrary(code);
  // A module that Python loads cannot count on room beside the program's own thread-local data.
  for (llvm::GlobalVariable &variable : module.globals())
    if (program.torch && variable.isThreadLocal())
      variable.setThreadLocalMode(llvm::GlobalValue::GeneralDynamicTLSModel);
  // A kernel with atomics runs on one host thread, so they need not be atomic.
  runPasses(module, *machine, "function(lower-atomic),default<O2>");
  writeObject(module, *machine, object);
}

std::set<std::string> symbolsOf(const std::vector<fs::path> &objects) {
  std::set<std::string> names;
  for (const fs::path &object : objects) {
    auto binary = llvm::cantFail(llvm::object::ObjectFile::createObjectFile(object.string()));
    for (const llvm::object::SymbolRef &symbol : binary.getBinary()->symbols())
      names.emplace(llvm::cantFail(symbol.getName()));
  }
  return names;
}

std::set<std::string> undefinedSymbols(const std::vector<fs::path> &objects) {
  std::set<std::string> wanted, defined;
  for (const fs::path &object : objects) {
    auto binary = llvm::cantFail(llvm::object::ObjectFile::createObjectFile(object.string()));
    for (const llvm::object::SymbolRef &symbol : binary.getBinary()->symbols())
      ((llvm::cantFail(symbol.getFlags()) & llvm::object::SymbolRef::SF_Undefined) != 0 ? wanted : defined)
          .emplace(llvm::cantFail(symbol.getName()));
  }
  std::erase_if(wanted, [&](const std::string &name) { return defined.contains(name); });
  return wanted;
}

bool link(const Program &program, const std::vector<fs::path> &objects, const fs::path &executable,
          Diagnostics &diagnostics) {
  // Clang's own run-time library has the bfloat16 conversions that GCC's lacks.
  std::vector<std::string> command = {llvmTool("clang++"), "-o", executable, "-pthread", "--rtlib=compiler-rt",
                                      "--unwindlib=libgcc"};
  if (llvm::sys::findProgramByName("mold")) command.emplace_back("-fuse-ld=mold");
  command.insert(command.end(), objects.begin(), objects.end());
  for (const char *library : {"libcu2asc_reference.a", "libcu2asc_reference_math.a", "libcu2asc_world.a"})
    command.push_back(libraryPath(library));
  command.emplace_back(CU2ASC_FIBER_LIBRARY);
  llvm::append_range(command, program.linkFlags);
  // Only OpenMP's functions are linked. Its pragmas are ignored, which keeps runs repeatable.
  command.insert(command.end(), {"-Wl,--as-needed", "-fopenmp"});

  const std::string log = executable.string() + ".log";
  const std::vector<llvm::StringRef> words(command.begin(), command.end());
  const std::optional<llvm::StringRef> redirects[] = {llvm::StringRef(), log, log};
  if (llvm::sys::ExecuteAndWait(words.front(), words, std::nullopt, redirects) == 0) return true;
  const std::string output = readFile(log).value_or("");
  for (const llvm::StringRef line : llvm::split(output, '\n'))
    for (const char *problem : {"undefined ", "duplicate symbol", "multiple definition"})
      if (line.contains(problem)) diagnostics.add("reference-link", {}, line.substr(line.find(problem)).str());
  if (!diagnostics.hasErrors()) diagnostics.add("reference-link", {}, output);
  return false;
}

} // namespace

std::optional<Built> build(const Program &program, const Respell &respell, const fs::path &executable,
                           Diagnostics &diagnostics) {
  [[maybe_unused]] static const bool initialised = llvm::InitializeNativeTarget() ||
                                                   llvm::InitializeNativeTargetAsmPrinter() ||
                                                   llvm::InitializeNativeTargetAsmParser();
  // One job for the host side of each unit, and a last one for all device code.
  const std::size_t units = program.sources.size();
  std::vector<fs::path> objects;
  for (std::size_t job = 0; job <= units; ++job) objects.emplace_back(executable.string() + std::to_string(job) + ".o");
  std::vector<Diagnostics> found(units + 1);
  std::vector<std::packaged_task<void()>> jobs;
  jobs.emplace_back([&] { buildDeviceSide(program, respell, objects[units], found[units]); });
  for (std::size_t unit = 0; unit < units; ++unit)
    jobs.emplace_back([&, unit] { compileHostSide(program, unit, respell, objects[unit], found[unit]); });
  llvm::DefaultThreadPool pool;
  for (std::packaged_task<void()> &job : jobs) pool.async([&job] { job(); });
  pool.wait();
  for (std::packaged_task<void()> &job : jobs) job.get_future().get(); // Passes exceptions on.

  Diagnostics all;
  for (const Diagnostics &some : found) all.append(some);
  const std::set<std::string> undefined = all.hasErrors() ? std::set<std::string>() : undefinedSymbols(objects);
  Program withLibraries = program;
  llvm::append_range(withLibraries.sources, cuda::librarySourcesFor(program, [&](const std::string &name) {
                       return undefined.contains(name);
                     }));
  if (withLibraries.sources.size() > units) return build(withLibraries, respell, executable, diagnostics);
  const bool linked = !all.hasErrors() && link(program, objects, executable, all);
  diagnostics.append(all);
  if (!linked) return std::nullopt;
  return Built{symbolsOf(objects)};
}

} // namespace cu2asc::reference
