#include "translator/emit/VectorVariant.h"

#include "translator/emit/BlockPrinter.h"
#include "translator/emit/SimtVariant.h"
#include "translator/ir/Build.h"
#include "translator/vector/Vectorizer.h"

#include <llvm/ADT/StringExtras.h>

namespace cu2asc::emit {
namespace {

using namespace ir;
using vector::Window;

/// A pipe pair has 8 event ids. A queue takes two, and helpers need one.
constexpr std::size_t kMaxQueuesEachWay = 3;

struct Queue {
  std::string name;
  bool isInput = false;
  std::vector<Window> windows;
  std::string buffer; ///< What the queue hands out: its one window, or the memory of all of them.
};

bool usesGrid(const vector::Program &program) {
  return program.byBlocks || anyNode(program.kernel.body, [](const Expr &node) { return node.op == Op::Builtin; });
}

std::string function(const std::string &head, const std::string &body) {
  return "__aicore__ inline void " + head + " {\n" + body + "}\n\n";
}

/// Such as "3 * sizeof(float)", or a plain number where the types differ.
std::string bytesPerLane(const std::vector<Window> &windows) {
  unsigned bytes = 0, elements = 0;
  std::set<std::string> types;
  for (const Window &window : windows) {
    bytes += window.bytesPerLane();
    elements += window.elementsPerLane;
    types.insert(vector::memoryTypeName(window.tensor->type));
  }
  if (types.size() != 1) return std::to_string(bytes);
  return (elements == 1 ? "" : std::to_string(elements) + " * ") + "sizeof(" + *types.begin() + ")";
}

/// Members, with neighbours of one type on one line.
class MemberList {
public:
  void add(const std::string &type, const std::string &declarator) {
    if (std::exchange(lastType_, type) == type)
      text_.insert(text_.size() - 2, ", " + declarator);
    else
      text_ += type + " " + declarator + ";\n";
  }

  const std::string &text() const { return text_; }

private:
  std::string text_, lastType_;
};

std::string initScratch(const std::string &name, const vector::ScratchNeeds &needs, const std::string &lanes) {
  if (!needs.isUsed) return "";
  return name + ".Init(pipe, " + lanes + ", " + std::to_string(needs.tensors) +
         (needs.laneNumbers ? ", /*laneNumbers=*/true);\n" : ");\n");
}

class ClassPrinter {
public:
  ClassPrinter(const vector::Program &program, std::set<std::string> &headers)
      : program_(program), resources_(program.resources), printer_(headers),
        parameters_(usedParameters(program.kernel)) {
    printer_.loadDirectly();
    for (const Parameter &parameter : parameters_) bind(parameter.variable, parameter.variable->name);
    for (const Variable *panel : resources_.panels) bind(panel, panel->name);
    for (const vector::Mailbox &mailbox : resources_.mailboxes)
      for (const Variable *variable : {mailbox.queue, mailbox.tensor}) bind(variable, variable->name);
    for (const bool isInput : {true, false}) addQueues(isInput);
  }

  std::string print(const std::string &name) {
    std::string phases;
    std::string calls;
    const std::string argument = program_.byBlocks ? "at" : "tile";
    const auto addPhase = [&](const std::string &phase, const std::string &body) {
      if (body.empty()) return;
      const std::string type = program_.byBlocks ? "const cu2asc::Cursor"
                               : phase == "Plan" ? "cu2asc::Tile"
                                                 : "const cu2asc::Tile";
      const bool isUsed = body.find(argument + ".") != std::string::npos;
      phases += function(phase + "(" + (isUsed ? type + " &" + argument : "") + ")", body);
      if (phase == "LookAhead")
        calls += "cu2asc::Cursor next = at;\nnext." + step() + ";\nif (next.HasWork()) LookAhead(" +
                 (isUsed ? "next" : "") + ");\n";
      else
        calls += phase + "(" + (isUsed ? argument : "") + ");\n";
    };
    addPhase("Plan", statements(vector::kPlan));
    addPhase(program_.byBlocks ? "LookAhead" : "CopyIn", forQueues(true, &ClassPrinter::allocate) +
                                                             statements(vector::kCopyIn) +
                                                             forQueues(true, &ClassPrinter::enqueue));
    addPhase("Compute", compute());
    addPhase("CopyOut", forQueues(false, &ClassPrinter::dequeue) + statements(vector::kCopyOut) +
                            forQueues(false, &ClassPrinter::release));
    const std::string loop =
        program_.byBlocks ? "cu2asc::Cursor at(grid);\nfor (at." + start() + "; at.HasWork(); at." + step() + ") {\n"
                          : "for (cu2asc::Tile tile(tiling, AscendC::GetBlockIdx()); tile.More(); tile.Next()) {\n";
    const std::string process =
        function(program_.byBlocks ? "Process()" : "Process(const cu2asc::Tiling &tiling)",
                 loop + calls + "}\n" + (resources_.usesGlobalMemory ? "memory.Flush();\n" : "") +
                     (resources_.asserts ? "printer.Flush();\n" : ""));
    return "class " + name +
           " {\npublic:\nstatic constexpr uint32_t kTileLanes = " + std::to_string(program_.tileLanes) + ";\n\n" +
           init() + process + "private:\n" + phases + members() + "};\n\n";
  }

  /// Those of `Init`, which the kernel takes too.
  std::vector<std::string> parameters() {
    std::vector<std::string> all;
    for (const Parameter &parameter : parameters_) {
      const Variable &variable = *parameter.variable;
      all.push_back(isPointer(variable.type) ? "GM_ADDR " + nameOf(&variable)
                                             : declaration(variable, nameOf(&variable)));
    }
    if (usesGrid(program_)) all.emplace_back("cu2asc::Grid grid");
    if (resources_.asserts) all.emplace_back("GM_ADDR printed");
    return all;
  }

private:
  std::string bind(const Variable *variable, const std::string &wish) {
    printer_.bind(variable, names_.take(wish));
    return nameOf(variable);
  }

  std::string start() {
    if (!program_.groupThreads) return "StartBlocks(AscendC::GetBlockIdx())";
    return "StartGroups(AscendC::GetBlockIdx(), " + printer_.print(program_.groupThreads) + ")";
  }

  std::string step() {
    return program_.groupThreads ? "NextGroup(" + printer_.print(program_.groupThreads) + ")" : "NextBlock()";
  }

  std::string nameOf(const Variable *variable) { return printer_.print(read(variable)); }

  void addQueues(bool isInput) {
    std::vector<Window> windows = resources_.windows;
    std::erase_if(windows, [&](const Window &window) { return window.isInput != isInput; });
    for (const Window &window : windows) bind(window.tensor, window.tensor->name);
    if (windows.size() > kMaxQueuesEachWay) {
      queues_.push_back({names_.take(isInput ? "inQueue" : "outQueue"), isInput, windows,
                         names_.take(isInput ? "inputs" : "outputs")});
      return;
    }
    for (const Window &window : windows)
      queues_.push_back({names_.take(window.stem + "Queue"), isInput, {window}, nameOf(window.tensor)});
  }

  std::string forQueues(bool isInput, std::string (ClassPrinter::*line)(const Queue &)) {
    std::string text;
    for (const Queue &queue : queues_)
      if (queue.isInput == isInput) text += (this->*line)(queue);
    return text;
  }

  std::string obtain(const Queue &queue, const std::string &how) {
    const bool isShared = queue.windows.size() > 1;
    const auto typeOf = [](const Window &window) { return vector::memoryTypeName(window.tensor->type); };
    std::string text = "auto " + queue.buffer + " = " + queue.name + "." + how + "<" +
                       (isShared ? "uint8_t" : typeOf(queue.windows[0])) + ">();\n";
    if (!isShared) return text;
    unsigned bytes = 0;
    for (const Window &window : queue.windows)
      text += "auto " + nameOf(window.tensor) + " = " + queue.buffer + "[kTileLanes * " +
              std::to_string(std::exchange(bytes, bytes + window.bytesPerLane())) + "].ReinterpretCast<" +
              typeOf(window) + ">();\n";
    return text;
  }

  std::string allocate(const Queue &queue) { return obtain(queue, "AllocTensor"); }
  std::string dequeue(const Queue &queue) { return obtain(queue, "DeQue"); }
  std::string enqueue(const Queue &queue) { return queue.name + ".EnQue(" + queue.buffer + ");\n"; }
  std::string release(const Queue &queue) { return queue.name + ".FreeTensor(" + queue.buffer + ");\n"; }

  std::string statements(vector::Mark phase) {
    return printBlock(vector::phaseOf(program_.kernel.body, phase), printer_, names_);
  }

  /// A tensor has the user's name if it holds one of their variables. The others are named after their slots.
  std::string compute() {
    std::string tensors;
    for (const vector::Mailbox &mailbox : resources_.mailboxes)
      tensors +=
          "cu2asc::Lanes<" + vector::memoryTypeName(mailbox.tensor->type) + "> " + nameOf(mailbox.tensor) + ";\n";
    std::map<std::string, std::string> unnamed;
    for (const auto &[tensor, slot, slots, part] : resources_.tensors) {
      const std::string type = vector::memoryTypeName(tensor->type);
      const std::string place = tensor->type == Type::Bool
                                    ? "work.GetMask(" + std::to_string(slot) + ", " + std::to_string(part) + ")"
                                    : "work.Get<" + type + ">(" + std::to_string(slot) +
                                          (slots > 1 ? ", " + std::to_string(slots) : "") + ")";
      if (tensor->temporary && unnamed.contains(place)) {
        printer_.bind(tensor, unnamed[place]);
        continue;
      }
      const std::string kind = tensor->type == Type::Bool  ? "mask"
                               : tensor->type == Type::I32 ? "ints"
                               : tensor->type == Type::F16 ? "halves"
                                                           : "floats";
      tensors += "auto " + bind(tensor, tensor->temporary ? kind : tensor->name) + " = " + place + ";\n";
      if (tensor->temporary) unnamed[place] = nameOf(tensor);
    }
    return forQueues(true, &ClassPrinter::dequeue) + forQueues(false, &ClassPrinter::allocate) + tensors +
           statements(vector::kCompute) + forQueues(false, &ClassPrinter::enqueue) +
           forQueues(true, &ClassPrinter::release);
  }

  std::string init() {
    std::string text;
    for (const Parameter &parameter : parameters_) {
      const Variable &variable = *parameter.variable;
      const std::string name = nameOf(&variable);
      text += "this->" + name + " = " +
              (isPointer(variable.type) ? "reinterpret_cast<" + declaration(variable, "") + ">(" + name + ")" : name) +
              ";\n";
    }
    if (usesGrid(program_)) text += "this->grid = grid;\n";
    for (const Queue &queue : queues_)
      text += "pipe.InitBuffer(" + queue.name + ", 2, kTileLanes * " + bytesPerLane(queue.windows) + ");\n";
    text += initScratch("work", {resources_.workSlots != 0, false, resources_.workSlots}, "kTileLanes");
    if (resources_.workSlots != 0 && (resources_.usesMasks || resources_.usesShared))
      text += "work.Clear(); // Lanes that a mask leaves out are computed on too.\n";
    const std::string blockLanes = std::to_string(vector::kMaxBlockThreads);
    text += initScratch("scratch", resources_.scratch, resources_.hasWideLoops ? blockLanes : "kTileLanes") +
            initScratch("wideScratch", resources_.wideScratch, "kTileLanes");
    for (const vector::Mailbox &mailbox : resources_.mailboxes)
      text += nameOf(mailbox.queue) + ".Init(pipe, " + std::to_string(mailbox.buffers) + ", " +
              (mailbox.isWide ? "kTileLanes" : blockLanes) + ");\n";
    if (resources_.usesShared)
      text += "shared.Init(pipe, " +
              (resources_.arrayBytesPerLane != 0 ? "kTileLanes * " + std::to_string(resources_.arrayBytesPerLane)
                                                 : std::to_string(resources_.sharedBytes)) +
              (resources_.usesDynamicShared ? " + grid.sharedBytes);\n" : ");\n");
    if (resources_.usesRowQueues)
      text += "rowQueues.Init(pipe, " + (program_.byBlocks ? blockLanes : "kTileLanes") + ");\n";
    if (resources_.usesPatterns) text += "shared.KeepPatterns(pipe);\n";
    if (resources_.usesGlobalMemory) text += "memory.Init(pipe);\n";
    if (resources_.asserts) text += "printer.Init(pipe, printed);\n";
    for (const Variable *panel : resources_.panels) text += nameOf(panel) + ".Init(pipe);\n";
    return function("Init(" + llvm::join(parameters(), ", ") + ")", text);
  }

  std::string members() {
    MemberList list;
    list.add("AscendC::TPipe", "pipe");
    for (const Queue &queue : queues_)
      list.add(std::string("AscendC::TQue<AscendC::TPosition::") + (queue.isInput ? "VECIN" : "VECOUT") + ", 1>",
               queue.name);
    if (resources_.workSlots != 0) list.add("cu2asc::Scratch", "work");
    if (resources_.scratch.isUsed) list.add("cu2asc::Scratch", "scratch");
    if (resources_.wideScratch.isUsed) list.add("cu2asc::Scratch", "wideScratch");
    for (const vector::Mailbox &mailbox : resources_.mailboxes)
      list.add((mailbox.isInput ? "cu2asc::Inbox<" : "cu2asc::Outbox<") + vector::memoryTypeName(mailbox.tensor->type) +
                   ">",
               nameOf(mailbox.queue));
    if (resources_.usesRowQueues) list.add("cu2asc::RowQueues", "rowQueues");
    if (resources_.usesShared) list.add("cu2asc::SharedMemory", "shared");
    if (resources_.usesGlobalMemory) list.add("cu2asc::GlobalMemory", "memory");
    if (resources_.asserts) list.add("cu2asc::Printer", "printer");
    for (const Variable *panel : resources_.panels)
      list.add("cu2asc::Panel<" + vector::memoryTypeName(panel->type) + ">", nameOf(panel));
    for (const Parameter &parameter : parameters_) {
      const std::string whole = declaration(*parameter.variable, nameOf(parameter.variable));
      list.add(whole.substr(0, whole.rfind(' ')), whole.substr(whole.rfind(' ') + 1));
    }
    if (usesGrid(program_)) list.add("cu2asc::Grid", "grid");
    return list.text();
  }

  const vector::Program &program_;
  const vector::Resources &resources_;
  ExprPrinter printer_;
  Names names_;
  const std::vector<Parameter> parameters_;
  std::vector<Queue> queues_;
};

std::string printEntry(const vector::Program &program, const std::string &className, const std::string &entry,
                       std::vector<std::string> parameters, const Surroundings &surroundings) {
  std::vector<std::string> arguments;
  for (const std::string &parameter : parameters) arguments.push_back(parameter.substr(parameter.rfind(' ') + 1));
  if (!program.byBlocks) parameters.emplace_back("cu2asc::Tiling tiling");
  return surroundings.entryHead(entry, parameters) + " {\n" + className + " op;\nop.Init(" +
         llvm::join(arguments, ", ") + ");\nop.Process(" + (program.byBlocks ? "" : "tiling") + ");\n}\n";
}

std::string printLaunch(const vector::Program &program, const std::string &className, const std::string &entry,
                        const Surroundings &surroundings) {
  const std::string &launch = surroundings.launch;
  ExprPrinter printer(surroundings.headers, launch);
  for (const Parameter &parameter : program.kernel.parameters) printer.bind(parameter.variable, parameter.hostValue);
  std::vector<std::string> arguments;
  for (const Parameter &parameter : usedParameters(program.kernel)) arguments.push_back(hostArgument(parameter));
  if (usesGrid(program)) arguments.push_back("cu2asc::gridOf(" + launch + ")");
  std::string text;
  std::string cores =
      program.onOneCore ? "1" : "cu2asc::coresForBlocks(" + (program.byBlocks ? arguments.back() : "") + ")";
  std::string afterwards;
  if (program.resources.asserts) arguments.push_back(collectPrints(program.kernel, surroundings, text, afterwards));
  if (!program.byBlocks) {
    std::vector<std::string> extents;
    for (const auto &[points, pitch] : program.extents)
      extents.push_back("{" + printer.print(vector::brief(points)) +
                        (pitch ? ", " + printer.print(vector::brief(pitch)) : "") + "}");
    const bool hasLoop = anyStmt(program.kernel.body, [](const Stmt &stmt) { return stmt.isLoop(); });
    const std::string granule = program.rowLanes ? ", " + printer.print(program.rowLanes)
                                : hasLoop        ? ", cu2asc::kLoopGranule"
                                                 : "";
    arguments.push_back(surroundings.launcherNames.take("plan"));
    text += "const cu2asc::Tiling " + arguments.back() + " = cu2asc::planTiles({" + llvm::join(extents, ", ") + "}, " +
            className + "::kTileLanes, " + bytesPerLane(program.resources.windows) + granule + ");\n";
    cores = arguments.back() + ".cores";
  }
  // The threads' data cache takes all the local memory that the launch does not claim.
  const std::string localBytes =
      program.threads ? "2 * " + className + "::kTileLanes * " + bytesPerLane(program.resources.windows) : "0";
  text += entry + "<<<" + cores + ", " + localBytes + ", " + launch + ".stream>>>(" + llvm::join(arguments, ", ") +
          ");\n" + afterwards;
  if (!isGuarded(program)) return text;
  std::vector<std::string> tests;
  for (const ExprPtr &guard : program.guards) {
    const bool bindsLoosely = guard->op == Op::Or || guard->op == Op::Select;
    tests.push_back(bindsLoosely ? "(" + printer.print(guard) + ")" : printer.print(guard));
  }
  if (program.resources.usesDynamicShared)
    tests.push_back(launch + ".sharedBytes <= " + std::to_string(vector::kDynamicSharedBytes));
  if (llvm::any_of(program.guards, [](const ExprPtr &guard) { return guard->op == Op::Target; }))
    surroundings.headers.insert("cu2asc/reach.h");
  return "if (" + llvm::join(tests, " && ") + ") {\n" + text + "return;\n}\n";
}

Variant printStaged(vector::Program program, const Surroundings &surroundings) {
  surroundings.headers.insert("cu2asc/tiles.h");
  const std::string function = surroundings.takeGlobalName(surroundings.stem + "_tile");
  const std::string className = surroundings.takeGlobalName("Staged" + upperCamel(surroundings.stem));
  const std::string entry = surroundings.takeGlobalName(surroundings.stem + "_staged");
  Stmt &call = program.kernel.body.back();
  call.text = "asc_vf_call<" + function + ">" + call.text;
  ClassPrinter printer(program, surroundings.headers);
  std::string code = printer.print(className);
  if (surroundings.isInternal) code = "namespace {\n" + code + "} // namespace\n\n";
  return {"// Runs the threads of " + program.kernel.name + " on hardware threads, over tiles that DMA moves.\n" +
              printThreadFunction(function, program.threads->inputs, {}, "", program.threads->body, surroundings) +
              code + printEntry(program, className, entry, printer.parameters(), surroundings),
          printLaunch(program, className, entry, surroundings),
          {entry, Lowering::Simt}};
}

} // namespace

bool isGuarded(const vector::Program &program) {
  return !program.guards.empty() || program.resources.usesDynamicShared;
}

Variant printVector(const vector::Program &program, const Surroundings &surroundings) {
  if (program.threads) return printStaged(program, surroundings);
  const vector::Resources &resources = program.resources;
  std::set<std::string> &headers = surroundings.headers;
  headers.insert("cu2asc/tiles.h");
  headers.insert(resources.headers.begin(), resources.headers.end());
  if (resources.workSlots != 0) headers.insert("cu2asc/lanes_base.h");
  if (resources.usesShared) headers.insert("cu2asc/shared_lanes.h");
  if (resources.usesGlobalMemory || usesGrid(program)) headers.insert("cu2asc/threads.h");

  const std::string stem = upperCamel(surroundings.stem);
  // A later variant takes what the first turns down.
  const bool isFallback = surroundings.vectorVariants++ > 0;
  const std::string className = surroundings.takeGlobalName(
      (llvm::StringRef(stem).contains("Kernel") ? stem + "Op" : "Kernel" + stem) + (isFallback ? "General" : ""));
  const std::string entry =
      surroundings.takeGlobalName(surroundings.stem + (isFallback ? "_vector_general" : "_vector"));
  ClassPrinter printer(program, headers);
  std::string code = printer.print(className);
  const std::string purpose =
      "// Runs the threads of " + program.kernel.name + " as lanes of the vector unit, " +
      (program.groupThreads ? "part of a block"
       : program.byBlocks   ? "a block"
                            : "a tile") +
      " at a time.\n" +
      (isFallback ? "// It takes launches that fail the launcher's tests for the faster code above.\n" : "");
  code = surroundings.isInternal ? "namespace {\n" + purpose + code + "} // namespace\n\n" : purpose + code;
  return {code + printEntry(program, className, entry, printer.parameters(), surroundings),
          printLaunch(program, className, entry, surroundings),
          {entry, program.hasLaneLoops ? Lowering::Mixed : Lowering::Vector}};
}

} // namespace cu2asc::emit
