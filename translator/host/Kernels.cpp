// Puts each kernel's device code where the kernel stood, and makes the kernel itself its launcher.
#include "translator/frontend/Places.h"
#include "translator/frontend/Spelling.h"
#include "translator/host/CLaunchers.h"
#include "translator/host/Context.h"
#include "translator/host/Dtypes.h"
#include "translator/host/Overrides.h"
#include "translator/host/Pins.h"
#include "translator/kernel/Instances.h"

#include <clang/AST/Mangle.h>

namespace cu2asc::host {
namespace {

using clang::FunctionDecl;

/// The template arguments that a body can depend on: those of named parameters.
std::string instanceKey(const FunctionDecl &instance, const clang::FunctionTemplateDecl &head) {
  std::string key;
  llvm::raw_string_ostream stream(key);
  for (const auto [parameter, argument] :
       llvm::zip(*head.getTemplateParameters(), instance.getTemplateSpecializationArgs()->asArray()))
    if (parameter->getIdentifier()) argument.print(instance.getASTContext().getPrintingPolicy(), stream << ';', true);
  return key;
}

std::string instanceKey(const FunctionDecl &instance) { return instanceKey(instance, *instance.getPrimaryTemplate()); }

std::vector<const FunctionDecl *> instancesOf(const std::vector<const FunctionDecl *> &definitions) {
  if (!definitions.front()->getDescribedFunctionTemplate()) return {definitions.front()};
  std::vector<const FunctionDecl *> instances;
  std::set<std::string> keys;
  for (const FunctionDecl *definition : definitions) {
    const clang::FunctionTemplateDecl &head = *definition->getDescribedFunctionTemplate();
    for (const FunctionDecl *specialization : head.specializations())
      if (const FunctionDecl *instance = specialization->getDefinition())
        if (instance->isTemplateInstantiation() && keys.insert(instanceKey(*instance, head)).second)
          instances.push_back(instance);
  }
  return instances;
}

std::set<std::string> identifiersIn(const std::string &code) {
  std::set<std::string> names;
  const Tokens tokens(code);
  for (const SourceToken &token : tokens.all())
    if (token.isIdentifier()) names.emplace(token.text);
  return names;
}

std::string indented(llvm::StringRef statements, const std::string &indent) {
  std::string text;
  for (const llvm::StringRef line : llvm::split(statements.rtrim(), '\n')) text += indent + line.str() + "\n";
  return text;
}

bool isReplaceable(const Function &function) {
  return function.space == Space::Kernel && function.body && function.isOnHostSide;
}

class Replacer {
public:
  explicit Replacer(Context &context)
      : context_(context), pins_(context), takenNames_(context.facts.userNames.begin(), context.facts.userNames.end()) {
    for (const SourceFile &file : context.sources.files)
      for (const Directive &directive : file.tokens.directives())
        if (directive.name == "define") macros_.emplace(file.tokens[directive.first + 2].text);
    for (const std::string &definition : context.program.definitions)
      macros_.insert(definition.substr(0, definition.find_first_of("=(")));
    // One that stands in for something of the compiler's or the library's means the same to generated code.
    std::erase_if(macros_, [](const std::string &name) { return name.starts_with("__"); });
    const Facts &facts = context.facts;
    for (const Function &function : llvm::make_second_range(facts.functions))
      if (isReplaceable(function)) ++kernelsByBody_[function.body.start()];
    isLibrary_ = llvm::none_of(llvm::make_second_range(facts.functions), [&](const Function &function) {
      return context.editing.hasOtherCallers ? function.declaration->getNameAsString() == kOwnMain
                                             : function.declaration->isMain();
    });
    showsEveryLaunch_ = !isLibrary_ && !context.editing.hasOtherCallers && facts.kernelValues.empty() &&
                        !facts.cudaNames.contains("cuModuleGetFunction");
  }

  void replace(const Function &kernel) {
    const std::string name = kernel.declaration->getNameAsString();
    const std::vector<const FunctionDecl *> &definitions = deviceSideOf(kernel);
    KernelSource source{.launchParameter = launchNameFor(*kernel.declaration)};
    if (!definitions.empty()) {
      source.definition = definitions.front();
      source.instances = instancesOf(definitions);
      addInstancesOfOverloads(kernel, source);
    }
    const std::size_t reported = context_.report.kernels.size();
    if (installOverride(kernel, context_)) {
      if (isLibrary_ && context_.report.kernels.size() > reported)
        addCLaunchers(kernel, source, context_.report.kernels.back());
      return;
    }
    addLaunchParameter(parameterListOf(kernel), source.launchParameter);
    const std::string otherDtypes = dropOtherDtypes(source);
    if (!definitions.empty() && source.instances.empty())
      return leaveOut(kernel, source,
                      otherDtypes.empty() ? "the program instantiates it nowhere" : "--dtypes names none of its types");
    source.findDefinition = [&](const FunctionDecl &declared) {
      const auto found = context_.facts.deviceDefinitions.find(linkName(declared));
      return found == context_.facts.deviceDefinitions.end() ? nullptr : found->second;
    };

    if (showsEveryLaunch_)
      source.findBlockShape = [&](const FunctionDecl &instance) { return context_.facts.blockShapes.of(instance); };

    Diagnostics found;
    std::optional<KernelTranslation> translation;
    if (const std::string problem = findProblem(kernel, definitions); !problem.empty())
      found.add("host-construct", kernel.whole.start().place(), "'" + name + "' " + problem);
    else
      translation = translateKernel(source, context_.options, takenNames_, found);
    const bool isBuilt = kernel.unit->assumedMacro.empty();
    if (translation || (kernel.isLive && isBuilt)) context_.report.diagnostics.append(found);
    if (translation) return install(kernel, source, *translation, otherDtypes);
    if (!kernel.isLive)
      return leaveOut(kernel, source, found.all().empty() ? "it is refused" : found.all().front().message);
    if (!isBuilt)
      context_.report.diagnostics.add("inactive-branch", kernel.whole.start().place(),
                                      "'" + name + "' cannot be translated");
    setBody(kernel, "{\n#error " + host::quoted("cu2asc: '" + name + "' was not translated") + "\n}");
  }

  void finish() {
    pins_.write();
    for (const auto &[spot, code] : deviceCodes_) spot.file->edits.insertLines(spot.offset, code);
    reportUnusedOverrides(context_);
  }

private:
  /// Under `__CUDA_ARCH__`, a launch may mean another overload than on the host. Only that one has device code.
  void addInstancesOfOverloads(const Function &kernel, KernelSource &source) const {
    if (!source.definition->getDescribedFunctionTemplate() || kernel.hostSide.empty()) return;
    std::map<std::string, const FunctionDecl *> missing;
    for (const FunctionDecl *instance : instancesOf(kernel.hostSide)) missing[instanceKey(*instance)] = instance;
    for (const FunctionDecl *instance : source.instances) missing.erase(instanceKey(*instance));
    for (const Function &other : llvm::make_second_range(context_.facts.functions)) {
      if (missing.empty() || other.deviceSide.empty() || !other.declaration->getDescribedFunctionTemplate() ||
          other.declaration->getQualifiedNameAsString() != kernel.declaration->getQualifiedNameAsString())
        continue;
      for (const FunctionDecl *instance : instancesOf(other.deviceSide)) {
        const auto wanted = missing.find(instanceKey(*instance));
        if (wanted == missing.end() || wanted->second->getType().getCanonicalType().getAsString() !=
                                           instance->getType().getCanonicalType().getAsString())
          continue;
        source.instances.push_back(instance);
        missing.erase(wanted);
      }
    }
  }

  /// Removes the instances that `--dtypes` leaves out, and gives the launcher's test for them.
  std::string dropOtherDtypes(KernelSource &source) const {
    const std::vector<std::string> &wanted = context_.program.dtypes;
    if (wanted.empty() || !source.definition || isInOurLibraries(*source.definition)) return "";
    std::vector<std::string> conditions;
    std::erase_if(source.instances, [&](const FunctionDecl *instance) {
      const std::string dtype = dtypeOf(*instance);
      if (dtype.empty() || llvm::is_contained(wanted, dtype)) return false;
      conditions.push_back(instanceCondition(*instance, *source.definition));
      return true;
    });
    return conditions.size() > 1 ? "(" + llvm::join(conditions, ") ||\n                (") + ")"
                                 : llvm::join(conditions, "");
  }

  /// `__CUDA_ARCH__` may choose between two definitions of one kernel.
  const std::vector<const FunctionDecl *> &deviceSideOf(const Function &kernel) const {
    const auto signature = [](const FunctionDecl &function) {
      std::string text = function.getQualifiedNameAsString() + function.getType().getAsString();
      for (const clang::ParmVarDecl *parameter : function.parameters()) text += " " + parameter->getNameAsString();
      return text;
    };
    if (!kernel.deviceSide.empty()) return kernel.deviceSide;
    for (const Function &other : llvm::make_second_range(context_.facts.functions))
      if (!other.deviceSide.empty() && !other.isOnHostSide &&
          signature(*other.declaration) == signature(*kernel.declaration))
        return other.deviceSide;
    return kernel.deviceSide;
  }

  std::string findProblem(const Function &kernel, const std::vector<const FunctionDecl *> &definitions) {
    if (definitions.empty()) return "has no definition where __CUDA_ARCH__ is defined";
    if (!kernel.declaration->getLexicalDeclContext()->getRedeclContext()->isFileContext())
      return "is defined inside a class";
    if (kernelsByBody_.at(kernel.body.start()) > 1) return "shares its text with a kernel that other macros make of it";
    const std::string first = definitions.size() > 1 ? pins_.fingerprint(*definitions.front()) : "";
    for (const FunctionDecl *other : llvm::drop_begin(definitions))
      if (&other->getASTContext() == &definitions.front()->getASTContext() || pins_.fingerprint(*other) != first)
        return "is compiled more than once, under different macros or types";
    return "";
  }

  Spot parameterListOf(const Function &kernel) const {
    const FunctionDecl &declaration = *kernel.declaration;
    return context_.sources.spelled(declaration.getASTContext().getSourceManager(),
                                    declaration.getFunctionTypeLoc().getLParenLoc());
  }

  std::string launchNameFor(const FunctionDecl &kernel) const {
    const auto isTaken = [&](const std::string &name) {
      const auto hasName = [&](const clang::NamedDecl *other) { return other->getName() == name; };
      const clang::TemplateParameterList *head = kernel.getDescribedTemplateParams();
      return macros_.contains(name) || llvm::any_of(kernel.parameters(), hasName) ||
             (head && llvm::any_of(*head, hasName));
    };
    std::string name = "launch";
    while (isTaken(name)) name += '_';
    return name;
  }

  std::string shield(const std::string &code) const {
    std::set<std::string> names = identifiersIn(code);
    std::erase_if(names, [&](const std::string &name) { return !macros_.contains(name); });
    return shielded(code, names);
  }

  static void setBody(const Function &kernel, const std::string &body) {
    const std::string kept = survivingDirectives(kernel.body);
    kernel.body.file->edits.replace(kernel.body.range, body + (kept.empty() ? "" : "\n" + kept));
  }

  void leaveOut(const Function &kernel, const KernelSource &source, const std::string &why) {
    const std::string name = "'" + kernel.declaration->getNameAsString() + "'";
    if (!isInOurLibraries(*kernel.declaration))
      context_.report.diagnostics.add("unreached-code", kernel.whole.start().place(), name + " is left out: " + why);
    setBody(kernel, "{ " + source.launchParameter + ".refuse(" + host::quoted(name + " was not translated") + "); }");
  }

  /// What follows the launcher, for a program that asks the driver for kernels by name.
  std::string exportOf(const FunctionDecl &definition, SourceFile &file) const {
    if (!context_.facts.cudaNames.contains("cuModuleGetFunction") || definition.isTemplated()) return "";
    file.headers.insert("cu2asc/kernel_pointers.h");
    const std::string symbol = clang::ASTNameGenerator(definition.getASTContext()).getName(&definition);
    return "\nCU2ASC_EXPORT_KERNEL(" + host::quoted(symbol) + ", " + definition.getNameAsString() + ");";
  }

  void install(const Function &kernel, const KernelSource &source, const KernelTranslation &translation,
               const std::string &otherDtypes) {
    SourceFile &file = *kernel.whole.file;
    file.headers.insert(translation.supportHeaders.begin(), translation.supportHeaders.end());
    std::string deviceCode = shield(llvm::StringRef(translation.deviceCode).rtrim().str() + "\n");
    const auto *linkage = llvm::dyn_cast<clang::LinkageSpecDecl>(kernel.declaration->getLexicalDeclContext());
    if (linkage && linkage->hasBraces()) deviceCode = "extern \"C++\" {\n" + deviceCode + "}\n";
    pins_.add(kernel, translation.reachedFunctions);
    deviceCodes_.emplace_back(startOf(kernel), deviceCode + "\n");

    const llvm::StringRef braced = llvm::StringRef(translation.launcherBody).trim();
    std::string statements = renameIn(braced.drop_front().drop_back().ltrim("\n").str(), context_, file.headers);
    if (!otherDtypes.empty()) {
      const std::string why = "'" + kernel.declaration->getNameAsString() + "' was translated only for " +
                              llvm::join(context_.program.dtypes, ", ");
      const std::string indent = statements.substr(0, statements.find_first_not_of(' '));
      statements = indent + "if constexpr (" + renameIn(otherDtypes, context_, file.headers) + ") {\n" + indent +
                   indent + source.launchParameter + ".refuse(" + host::quoted(why) + ");\n" + indent + "} else {\n" +
                   indented(statements, indent) + indent + "}\n";
    }
    if (context_.facts.cudaNames.contains("cudaStreamBeginCapture")) {
      statements = "  " + source.launchParameter + ".runOrRecord([=](const cu2asc::Launch &" + source.launchParameter +
                   ") {\n" + indented(statements, "  ") + "  });\n";
    }
    setBody(kernel, "{\n" + shield(statements) + "}" + exportOf(*source.definition, file));
    const SourcePlace place =
        placeOf(source.definition->getASTContext().getSourceManager(), source.definition->getLocation());
    const clang::SourceManager &sources = kernel.declaration->getASTContext().getSourceManager();
    file.provenance.kernels.push_back({llvm::StringRef(translation.deviceCode).rtrim().str(), translation.sourceLines,
                                       placeOf(sources, kernel.declaration->getLocation()).line,
                                       placeOf(sources, kernel.declaration->getEndLoc()).line});
    if (!kernel.unit->assumedMacro.empty()) return;
    context_.report.kernels.push_back(
        {kernel.declaration->getNameAsString(), place, translation.lowering, translation.variants});
    if (isLibrary_ && !context_.program.torch && !isInOurLibraries(*kernel.declaration))
      addCLaunchers(kernel, source, context_.report.kernels.back());
  }

  /// Each goes into one translation unit, at a place where the types that it names are known.
  void addCLaunchers(const Function &kernel, const KernelSource &source, KernelReport &report) {
    for (const FunctionDecl *instance : source.instances) {
      const Unit &unit = context_.unitOf(*instance);
      SourceFile &main = context_.sources.add(unit.source);
      // A case's harness includes the unit that will ship.
      const bool isHarness = context_.editing.hasOtherCallers && unit.source == context_.program.sources.front();
      SourceFile &file = isHarness ? *main.includes.back() : main;
      const bool followsKernel = &file == kernel.whole.file && !source.definition->isTemplated();
      // At the end of the file, it would not be switched off with the kernel.
      if (!followsKernel && !kernel.whole.file->conditionalsAround(kernel.body.range.begin).empty()) continue;
      const std::optional<CLauncher> launcher = makeCLauncher(*instance, takenNames_);
      if (!launcher && instance->isExternallyVisible())
        context_.report.diagnostics.add("no-c-launcher", report.place,
                                        "'" + spellFunction(*instance) + "' gets no C launcher");
      if (!launcher) continue;
      const std::string code = shield(renameIn(launcher->code, context_, file.headers));
      const unsigned end = followsKernel ? kernel.body.range.end : file.text.size();
      const unsigned nextLine = file.tokens.nextLine(end);
      const bool endsLine = followsKernel && isBlank(file.tokens.text({end, nextLine}));
      const unsigned at = endsLine ? nextLine : end;
      file.edits.insert(at, (file.text[at - 1] == '\n' ? "\n" : "\n\n") + code);
      report.cLaunchers.push_back(launcher->name);
    }
  }

  /// Before any conditional that opens in the kernel's head, such as one round a template line.
  static Spot startOf(const Function &kernel) {
    Spot start = kernel.whole.start();
    for (const Conditional *conditional : start.file->conditionalsAround(start.offset))
      if (conditional->range.end < kernel.body.range.begin)
        start.offset = std::min(start.offset, conditional->range.begin);
    return start;
  }

  Context &context_;
  bool isLibrary_ = false;
  bool showsEveryLaunch_ = false;
  Pins pins_;
  std::set<std::string> takenNames_;
  std::set<std::string> macros_;
  std::map<Spot, int> kernelsByBody_;
  std::vector<std::pair<Spot, std::string>> deviceCodes_;
};

} // namespace

void replaceKernels(Context &context) {
  Replacer replacer(context);
  for (const Function &function : llvm::make_second_range(context.facts.functions))
    if (isReplaceable(function)) replacer.replace(function);
  replacer.finish();
}

} // namespace cu2asc::host
