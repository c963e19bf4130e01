#include "translator/emit/ScalarVariant.h"

#include "translator/emit/BlockPrinter.h"

#include <llvm/ADT/StringExtras.h>

namespace cu2asc::emit {
namespace {

std::string printEntry(const scalar::Program &program, const std::string &entry, const Surroundings &surroundings) {
  ExprPrinter printer(surroundings.headers);
  Names names;
  std::vector<std::string> parameters;
  std::string pointers;
  for (const ir::Parameter &parameter : usedParameters(program.kernel)) {
    const ir::Variable &variable = *parameter.variable;
    const std::string name = names.take(variable.name);
    printer.bind(&variable, name);
    if (!ir::isPointer(variable.type)) {
      parameters.push_back(declaration(variable, name));
      continue;
    }
    const std::string address = names.take(variable.name + "Address");
    parameters.push_back("GM_ADDR " + address);
    pointers += "auto *" + name + " = reinterpret_cast<" + declaration(variable, "") + ">(" + address + ");\n";
  }
  parameters.emplace_back("cu2asc::Grid grid");
  std::string setUp = "AscendC::TPipe pipe;\ncu2asc::GlobalMemory memory;\nmemory.Init(pipe);\n";
  std::string finish = "memory.Flush();\n";
  if (!program.workspace.empty()) {
    parameters.push_back("GM_ADDR " + names.take("workspace"));
    setUp += "cu2asc::Spill spill(" + parameters.back().substr(8) + ", " + bytesOf(program.workspace, "grid") + ");\n";
  }
  if (program.prints) {
    parameters.push_back("GM_ADDR " + names.take("printed"));
    setUp += "cu2asc::Printer printer;\nprinter.Init(pipe, " + parameters.back().substr(8) + ");\n";
    finish += "printer.Flush();\n";
  }
  if (!program.local.empty()) setUp += "cu2asc::LocalMemory local(pipe, " + bytesOf(program.local, "grid") + ");\n";
  return surroundings.entryHead(entry, parameters) + " {\n" + pointers + setUp + "cu2asc::Cursor at(grid);\n" +
         printBlock(program.kernel.body, printer, names) + finish + "}\n";
}

std::string printLaunch(const scalar::Program &program, const std::string &entry, const Surroundings &surroundings) {
  const std::string &launch = surroundings.launch;
  const std::string grid = surroundings.launcherNames.take("shape");
  std::string text = "const cu2asc::Grid " + grid + " = cu2asc::gridOf(" + launch + ");\n";
  const std::string cores = program.needsOneCore                  ? "1"
                            : program.unit == scalar::Unit::Block ? "cu2asc::coresForBlocks(" + grid + ")"
                                                                  : "cu2asc::coresForThreads(" + grid + ")";
  if (program.local.hasDynamicShared)
    text += "cu2asc::requireLocalMemory(" + launch + ", " + bytesOf(program.local, grid) + ");\n";
  std::vector<std::string> arguments;
  for (const ir::Parameter &parameter : usedParameters(program.kernel)) arguments.push_back(hostArgument(parameter));
  arguments.push_back(grid);
  if (!program.workspace.empty())
    arguments.push_back("cu2asc::zeroedWorkspace(" + launch + ", " +
                        (program.unit == scalar::Unit::Grid ? grid + ".blocks" : cores) + ", " +
                        bytesOf(program.workspace, grid) + ")");
  std::string afterwards;
  if (program.prints) arguments.push_back(collectPrints(program.kernel, surroundings, text, afterwards));
  return text + entry + "<<<" + cores + ", 0, " + launch + ".stream>>>(" + llvm::join(arguments, ", ") + ");\n" +
         afterwards;
}

} // namespace

Variant printScalar(const scalar::Program &program, const std::string &purpose, const Surroundings &surroundings) {
  surroundings.headers.insert("cu2asc/threads.h");
  const std::string entry = surroundings.takeGlobalName(surroundings.stem + "_scalar");
  return {"// " + purpose + "\n" + printEntry(program, entry, surroundings),
          printLaunch(program, entry, surroundings),
          {entry, Lowering::Scalar}};
}

} // namespace cu2asc::emit
