#include "translator/emit/SimtVariant.h"

#include "translator/emit/BlockPrinter.h"
#include "translator/target/ThreadSupport.h"

#include <llvm/ADT/StringExtras.h>

namespace cu2asc::emit {
namespace {

const char *keepOf(simt::Unit unit) {
  return std::array{"Threads", "Warps", "Blocks", "BlocksAndWarps", "OneBlock"}[static_cast<std::size_t>(unit)];
}

/// The three pieces of code, which grow together as each thing that threads need is passed down.
class SimtPrinter {
public:
  SimtPrinter(const simt::Program &program, const Surroundings &surroundings)
      : program_(program), surroundings_(surroundings), launch_(surroundings.launch),
        shape_(surroundings.launcherNames.take("shape")), plan_(surroundings.launcherNames.take("plan")) {
    for (const char *name : {"plan", "rounds", "workspace"}) entryNames_.reserve(name);
    for (const ir::Parameter &parameter : usedParameters(program.kernel)) addParameter(parameter);
    addShapes();
    addMemory();
    if (program.prints) addPrinter();
  }

  Variant print(const std::string &purpose) const {
    const std::string function = surroundings_.takeGlobalName(surroundings_.stem + "_threads");
    const std::string entry = surroundings_.takeGlobalName(surroundings_.stem + "_simt");
    const std::string code = "// " + purpose + "\n" +
                             printThreadFunction(function, inputs_, threads_.parameters, threads_.setUp,
                                                 program_.kernel.body, surroundings_) +
                             surroundings_.entryHead(entry, entry_.parameters) + " {\n" + entry_.setUp +
                             "for (cu2asc::Rounds rounds(plan); rounds.More(); rounds.Next()) {\nasc_vf_call<" +
                             function + ">(rounds.Threads(), " + llvm::join(threads_.arguments, ", ") + ");\n}\n}\n";
    const std::string launch = entry + "<<<" + plan_ + ".cores, " +
                               (program_.local.empty() ? "0" : plan_ + ".localBytes") + ", " + launch_ + ".stream>>>(" +
                               llvm::join(entry_.arguments, ", ") + ");\n";
    return {code, beforeLaunch_ + launch + afterLaunch_, {entry, Lowering::Simt}};
  }

private:
  struct Function {
    std::vector<std::string> parameters;
    std::vector<std::string> arguments; ///< What its caller passes.
    std::string setUp;

    void add(std::string parameter, std::string argument) {
      parameters.push_back(std::move(parameter));
      arguments.push_back(std::move(argument));
    }
  };

  void addParameter(const ir::Parameter &parameter) {
    const ir::Variable &variable = *parameter.variable;
    const std::string name = entryNames_.take(variable.name);
    const bool isPointer = ir::isPointer(variable.type);
    entry_.add(isPointer ? "GM_ADDR " + name : declaration(variable, name), hostArgument(parameter));
    inputs_.push_back(&variable);
    threads_.arguments.push_back(isPointer ? "reinterpret_cast<" + declaration(variable, "") + ">(" + name + ")"
                                           : name);
  }

  void addShapes() {
    const bool hasDynamicShared = program_.local.hasDynamicShared || program_.workspace.hasDynamicShared;
    std::string sizes = program_.local.empty() ? "" : ", " + bytesOf(program_.local, shape_);
    if (!program_.workspace.empty()) sizes += (sizes.empty() ? ", 0, " : ", ") + bytesOf(program_.workspace, shape_);
    beforeLaunch_ = "const cu2asc::Grid " + shape_ + " = cu2asc::gridOf(" + launch_ + ");\nconst cu2asc::ThreadPlan " +
                    plan_ + " = cu2asc::planThreads(" + shape_ + ", cu2asc::Keep::" + keepOf(program_.unit) + sizes +
                    ");\n";
    if (program_.local.hasDynamicShared)
      beforeLaunch_ += "cu2asc::requireLocalMemory(" + launch_ + ", " + plan_ + ");\n";
    entry_.add("cu2asc::ThreadPlan plan", plan_);
    threads_.add("uint64_t gridShape", "rounds.GridShape()");
    threads_.add("uint64_t blockShape", "rounds.BlockShape()");
    threads_.add("uint64_t firstBlock", "rounds.FirstBlock()");
    threads_.add("uint32_t trips", "rounds.trips");
    if (hasDynamicShared) threads_.add("uint32_t sharedBytes", "static_cast<uint32_t>(plan.grid.sharedBytes)");
    threads_.setUp = std::string("const cu2asc::simt::Grid grid(gridShape, blockShape") +
                     (hasDynamicShared ? ", sharedBytes" : "") +
                     ");\ncu2asc::simt::Cursor at(grid, firstBlock, trips);\n";
  }

  void addMemory() {
    if (!program_.local.empty()) {
      entry_.setUp +=
          "AscendC::TPipe pipe;\ncu2asc::LocalMemory local(pipe, plan.localBytes);\nlocal.Take(cu2asc::kNullBytes);\n";
      threads_.add("__ubuf__ uint8_t *localMemory", "static_cast<__ubuf__ uint8_t *>(local.Take(0))");
      threads_.setUp += "cu2asc::simt::Share<__ubuf__ uint8_t> local(localMemory + at.slot * (" +
                        bytesOf(program_.local, "grid") + "));\n";
    }
    if (program_.workspace.empty()) return;
    entry_.add("GM_ADDR workspace", "cu2asc::zeroedWorkspace(" + launch_ + ", " + plan_ + ".cores * " + plan_ +
                                        ".together, " + bytesOf(program_.workspace, shape_) + ")");
    threads_.add("__gm__ uint8_t *workspace", "workspace + AscendC::GetBlockIdx() * plan.together * (" +
                                                  bytesOf(program_.workspace, "plan.grid") + ")");
    threads_.setUp += "cu2asc::simt::Share<__gm__ uint8_t> spill(workspace + uint64_t{at.slot} * (" +
                      bytesOf(program_.workspace, "grid") + "));\n";
  }

  void addPrinter() {
    surroundings_.headers.insert("cu2asc/simt_print.h");
    entry_.add("GM_ADDR printed",
               collectPrints(program_.kernel, surroundings_, beforeLaunch_, afterLaunch_, "ThreadPrintBuffer"));
    threads_.add("__gm__ uint8_t *printed", "printed");
    threads_.setUp += "cu2asc::simt::Printer printer(printed, at);\n";
  }

  const simt::Program &program_;
  const Surroundings &surroundings_;
  const std::string launch_, shape_, plan_;
  Names entryNames_;
  std::vector<const ir::Variable *> inputs_;
  Function threads_, entry_;
  std::string beforeLaunch_, afterLaunch_;
};

} // namespace

std::string printThreadFunction(const std::string &name, const std::vector<const ir::Variable *> &inputs,
                                const std::vector<std::string> &ownParameters, const std::string &setUp,
                                const ir::Block &body, const Surroundings &surroundings) {
  std::set<std::string> scalarHeaders;
  ExprPrinter printer(scalarHeaders);
  printer.accessDirectly();
  Names names;
  for (const llvm::StringRef own : ownParameters) names.reserve(own.substr(own.find_last_of(" *") + 1).str());
  std::vector<std::string> parameters;
  for (const ir::Variable *input : inputs) {
    const std::string given = names.take(input->name);
    printer.bind(input, given);
    printer.useType(input->type);
    parameters.push_back(forThreads(declaration(*input, given)));
  }
  llvm::append_range(parameters, ownParameters);
  const std::string statements = forThreads(printBlock(body, printer, names));
  surroundings.headers.insert({"simt_api/asc_simt.h", "cu2asc/simt_launch.h", "cu2asc/simt/threads.h"});
  if (llvm::StringRef(statements).contains(simt::kHalfAtomicAdd))
    surroundings.headers.insert({"simt_api/asc_bf16.h", "simt_api/asc_fp16.h", "cu2asc/simt/half_atomics.h"});
  if (llvm::StringRef(statements).contains(simt::kQuickMath)) surroundings.headers.insert("cu2asc/simt/quick_math.h");
  for (const llvm::StringRef header : scalarHeaders)
    surroundings.headers.insert("cu2asc/simt/" + header.split('/').second.str());
  return std::string(surroundings.isInternal ? "static " : "") +
         "__simt_vf__ __launch_bounds__(cu2asc::kCoreThreads) inline void " + name + "(" +
         llvm::join(parameters, ", ") + ") {\n" + setUp + statements + "}\n\n";
}

Variant printSimt(const simt::Program &program, const std::string &purpose, const Surroundings &surroundings) {
  return SimtPrinter(program, surroundings).print(purpose);
}

} // namespace cu2asc::emit
