#include "translator/kernel/TranslateKernel.h"

#include "translator/cube/CubeVariant.h"
#include "translator/emit/Origins.h"
#include "translator/emit/ScalarVariant.h"
#include "translator/emit/SimtVariant.h"
#include "translator/emit/VectorVariant.h"
#include "translator/frontend/Places.h"
#include "translator/import/ImportKernel.h"
#include "translator/ir/Walk.h"
#include "translator/kernel/Choice.h"
#include "translator/kernel/Instances.h"
#include "translator/passes/Passes.h"
#include "translator/target/Target.h"

#include <clang/AST/ASTContext.h>
#include <clang/Basic/SourceManager.h>

namespace cu2asc {
namespace {

/// CUDA allows a launch 48 KiB of dynamic shared memory, and more only where the program asks for it by attribute.
std::uint64_t dynamicSharedLimit(const clang::FunctionDecl &instance) {
  clang::ASTContext &context = instance.getASTContext();
  const auto found =
      context.getTranslationUnitDecl()->lookup(&context.Idents.get("cudaFuncAttributeMaxDynamicSharedMemorySize"));
  const bool asksForMore = llvm::any_of(found, [](const clang::NamedDecl *decl) { return decl->isReferenced(); });
  return (asksForMore ? 163 : 48) * 1024;
}

void remarkOnDoubles(const ir::Kernel &kernel, Diagnostics &diagnostics) {
  const auto computesInDouble = [](const ir::Expr &node) {
    const bool computes = node.op == ir::Op::Call || node.op >= ir::Op::Add;
    return computes && !node.operands.empty() && node.operands[0]->type == ir::Type::F64;
  };
  ir::forEachStmt(kernel.body, [&](const ir::Stmt &stmt) {
    if (llvm::any_of(stmt.operands, [&](const ir::ExprPtr &operand) { return ir::anyNode(operand, computesInDouble); }))
      diagnostics.add("emulated-double", stmt.place, "this computes in double, which is emulated");
  });
}

/// The variants of one instance, in the order in which its launcher tries them.
std::vector<emit::Variant> lowerInstance(ir::Kernel kernel, const clang::FunctionDecl &instance,
                                         const KernelOptions &options, const emit::Surroundings &surroundings,
                                         Diagnostics &diagnostics) {
  const Target &target = surroundings.target;
  ir::prepare(kernel, options.demoteDouble);
  remarkOnDoubles(kernel, diagnostics);
  std::vector<emit::Variant> variants;
  std::optional<simt::Program> onThreads;
  Diagnostics aboutThreads;
  if (target.threads && !options.scalarOnly)
    onThreads = simt::lowerSimt(kernel, *target.threads, dynamicSharedLimit(instance), aboutThreads);
  if (!options.scalarOnly && !options.threadsOnly) {
    if (auto product = cube::lowerToCube(kernel, surroundings, diagnostics)) variants.push_back(std::move(*product));
    Diagnostics aboutFallback; // What slows down a variant that seldom runs is not worth a remark.
    Diagnostics &remarks = variants.empty() ? diagnostics : aboutFallback;
    for (const vector::Program &program :
         onThreads ? lowerBesideThreads(kernel, target, remarks) : vector::lowerVector(kernel, target, remarks)) {
      variants.push_back(emit::printVector(program, surroundings));
      if (!emit::isGuarded(program)) return variants;
    }
  }
  if (onThreads) {
    diagnostics.append(aboutThreads);
    variants.push_back(emit::printSimt(*onThreads,
                                       variants.empty()
                                           ? "Runs each thread of " + kernel.name + " on a hardware thread."
                                           : "Takes the launches of " + kernel.name +
                                                 " that fail its launcher's tests, on hardware threads.",
                                       surroundings));
    return variants;
  }
  const std::string purpose =
      variants.empty()
          ? "Runs the threads of " + kernel.name + " one by one on the scalar unit."
          : "Takes the launches of " + kernel.name + " that fail its launcher's tests, on the scalar unit.";
  const scalar::Program program =
      scalar::lowerScalar(kernel, target.localBytes - kSupportLocalBytes, dynamicSharedLimit(instance), diagnostics);
  variants.push_back(emit::printScalar(program, purpose, surroundings));
  return variants;
}

} // namespace

std::optional<KernelTranslation> translateKernel(const KernelSource &source, const KernelOptions &options,
                                                 std::set<std::string> &takenNames, Diagnostics &diagnostics) {
  const clang::FunctionDecl &definition = *source.definition;
  const clang::SourceManager &sources = definition.getASTContext().getSourceManager();
  KernelTranslation translation{.supportHeaders = {"cu2asc/arguments.h"}, .lowering = Lowering::Cube};
  const Target target = loadTarget(options.target);
  std::set<std::string> conditions;
  std::string dispatch;
  bool refused = false;
  for (const clang::FunctionDecl *instance : source.instances) {
    std::optional<ir::Kernel> kernel = importKernel(*instance, source, translation.reachedFunctions, diagnostics);
    const std::string condition = instanceCondition(*instance, definition);
    if (!conditions.insert(condition).second)
      diagnostics.add("kernel-instances", placeOf(sources, definition.getLocation()),
                      "the launcher cannot tell two instantiations of '" + definition.getNameAsString() + "' apart");
    refused = refused || !kernel;
    if (refused || !kernel) continue;
    if (source.findBlockShape) kernel->usualBlock = source.findBlockShape(*instance);

    emit::Names launcherNames;
    launcherNames.reserve(source.launchParameter);
    for (const clang::ParmVarDecl *parameter : definition.parameters())
      launcherNames.reserve(parameter->getNameAsString());
    const bool isInternal = !sources.isInMainFile(definition.getLocation()) || definition.isTemplated() ||
                            definition.isInlined() || !definition.isExternallyVisible();
    const emit::Surroundings surroundings{instanceStem(*instance),
                                          source.launchParameter,
                                          isInternal,
                                          launcherNames,
                                          takenNames,
                                          translation.supportHeaders,
                                          target};
    const std::vector<emit::Variant> variants =
        lowerInstance(std::move(*kernel), *instance, options, surroundings, diagnostics);
    std::string launchCode;
    for (const emit::Variant &variant : variants) {
      translation.deviceCode += variant.deviceCode + "\n";
      translation.variants.push_back(variant.summary);
      launchCode += variant.launchCode;
    }
    translation.lowering = std::min(translation.lowering, variants.front().summary.lowering);
    dispatch += condition.empty() ? launchCode : "if constexpr (" + condition + ") {\n" + launchCode + "} else ";
  }
  if (refused || conditions.size() != source.instances.size()) return std::nullopt;

  if (definition.getDescribedFunctionTemplate()) {
    translation.supportHeaders.insert("cu2asc/instances.h");
    std::vector<std::string> any;
    for (const std::string &condition : conditions)
      any.push_back(conditions.size() == 1 ? condition : "(" + condition + ")");
    dispatch = "static_assert(" + llvm::join(any, " || ") +
               ", \"this instantiation was not translated: use it in the CUDA source and translate again\");\n" +
               dispatch.substr(0, dispatch.size() - std::strlen(" else ")) + "\n";
  }
  // Formatting is most of a small kernel's cost, and much of that is per call.
  const std::string head = "\nvoid launcher() ";
  const auto [both, sourceLines] = emit::formatTraced(
      translation.deviceCode + head + "{\nif (!" + source.launchParameter + ".begin()) return;\n" + dispatch + "}",
      placeOf(sources, definition.getLocation()).file);
  translation.sourceLines = sourceLines;
  translation.deviceCode = both.substr(0, both.rfind(head));
  translation.launcherBody = both.substr(both.rfind(head) + head.size());
  return translation;
}

} // namespace cu2asc
