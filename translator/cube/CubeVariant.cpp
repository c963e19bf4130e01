#include "translator/cube/CubeVariant.h"

#include "translator/cube/Epilogue.h"
#include "translator/cube/LaunchPrinter.h"
#include "translator/ir/Build.h"
#include "translator/ir/Walk.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace cu2asc::cube {
namespace {

using llvm::formatv;

/// Whether `Fixpipe` alone turns the sums into the result.
bool storesSums(const Product &product) {
  const ir::ExprPtr &result = product.result;
  return (result->op == ir::Op::Convert ? result->operands[0] : result)->variable == product.sum;
}

class VariantPrinter {
public:
  VariantPrinter(const ir::Kernel &kernel, const IndexSpace &space, Product product,
                 const emit::Surroundings &surroundings)
      : kernel_(kernel), product_(std::move(product)), surroundings_(surroundings),
        host_(kernel, space, surroundings.launch, headers_) {}

  emit::Variant run() {
    const std::string a = pass("GM_ADDR", product_.a.pointer->name, name_ + ".a.data");
    const std::string b = pass("GM_ADDR", product_.b.pointer->name, name_ + ".b.data");
    const std::string c =
        pass("GM_ADDR", product_.c.pointer->name + (storesSums(product_) ? "" : "Address"), name_ + ".c.data");
    const std::string tiling = pass("cu2asc::ProductTiling", "tiling", name_ + ".tiling()");
    const std::string pipe = names_.take("pipe");
    const std::string factors = elementTypeName(product_.a.element);
    std::string body = "AscendC::TPipe " + pipe + ";\n";
    if (storesSums(product_)) {
      headers_.insert("cu2asc/matmul.h");
      body += formatv("cu2asc::MultiplyMatrices<{0}, {1}>({2}, {3}, {4}, {5}, {6});\n", factors,
                      elementTypeName(product_.c.element), pipe, tiling, a, b, c);
    } else {
      headers_.insert("cu2asc/matmul_epilogue.h");
      const std::string workspace =
          pass("GM_ADDR", "workspace", surroundings_.launch + ".workspace(" + name_ + ".workspaceBytes())");
      body += formatv("if ASCEND_IS_AIC {{\ncu2asc::MultiplyForEpilogue<{0}>({1}, {2}, {3}, {4}, {5});\n}\n", factors,
                      pipe, tiling, a, b, workspace);
      body += "if ASCEND_IS_AIV {\n" + epilogue({pipe, tiling, workspace, c}) + "}\n";
    }

    // Nothing can throw from here on.
    surroundings_.headers.insert(headers_.begin(), headers_.end());
    const std::string entry = surroundings_.takeGlobalName(surroundings_.stem + "_cube");
    const std::string deviceCode =
        formatv("// Computes the matrix product in {0} on the Cube unit.\n{1}__global__ {2} void {3}({4}) {{\n{5}}\n",
                kernel_.name, surroundings_.isInternal ? "static " : "",
                storesSums(product_) ? "__cube__" : "__mix__(1, 2)", entry, llvm::join(parameters_, ", "), body);
    return {deviceCode, launchCode(entry), {entry, Lowering::Cube}};
  }

private:
  std::string pass(const std::string &type, const std::string &wish, std::string argument) {
    const std::string name = names_.take(wish);
    parameters_.push_back(type + " " + name);
    arguments_.push_back(std::move(argument));
    return name;
  }

  std::string describe(const Matrix &matrix) {
    const std::string base = kernel_.findParameter(matrix.pointer)->hostValue;
    return formatv("cu2asc::matrixAt<{0}>({1}, {2}, {{{3}, {4}, {5}})", elementTypeName(matrix.element), base,
                   host_.print(matrix.first), host_.print(matrix.batchStride), host_.print(matrix.rowStride),
                   host_.print(matrix.columnStride));
  }

  std::string epilogue(EpilogueNames given) {
    for (const Input &input : product_.inputs) {
      if (input.matrix == product_.c) {
        given.inputs.emplace_back(given.result, given.tiling + ".c");
        continue;
      }
      const std::string &wish = input.variable->name;
      const std::string &matrix = inputs_.emplace_back(launcherNames_.take(wish + "Matrix"));
      inputDeclarations_ += "const cu2asc::Matrix " + matrix + " = " + describe(input.matrix) + ";\n";
      const std::string address = pass("GM_ADDR", wish + "Address", matrix + ".data");
      given.inputs.emplace_back(address, pass("cu2asc::Strides", wish + "Strides", matrix + ".strides"));
    }
    emit::ExprPrinter printer(headers_);
    product_.result =
        ir::replace(product_.result, [&](const ir::ExprPtr &node) { return passNullTest(node, printer); });
    for (const ir::Variable *variable : ir::variablesRead(product_.result)) {
      const ir::Parameter *parameter = kernel_.findParameter(variable);
      if (!parameter) continue;
      if (ir::isPointer(variable->type)) throw NotAProduct{"the epilogue computes with a pointer"};
      printer.bind(variable, pass(emit::typeName(variable->type), variable->name, parameter->hostValue));
    }
    return printEpilogue(product_, given, printer, names_, headers_, VectorRules::of(surroundings_.target.name));
  }

  /// The kernel gets an input's first element and not its pointer, so the launcher tests that for null.
  ir::ExprPtr passNullTest(const ir::ExprPtr &node, emit::ExprPrinter &printer) {
    if (node->op != ir::Op::Eq && node->op != ir::Op::Ne) return nullptr;
    const ir::Variable *pointer = node->operands[0]->variable;
    if (!pointer || !ir::isPointer(pointer->type) || !node->operands[1]->is(0)) return nullptr;
    const ir::Variable *&flag = nullTests_[pointer];
    if (!flag) {
      flag = kernel_.temporary("has" + emit::upperCamel(pointer->name), ir::Type::Bool);
      printer.bind(flag, pass("bool", flag->name, kernel_.findParameter(pointer)->hostValue + " != nullptr"));
    }
    return node->op == ir::Op::Ne ? ir::read(flag) : ir::negation(ir::read(flag));
  }

  std::string launchCode(const std::string &entry) {
    std::string fits = name_ + ".fitsCube(" + (inputs_.empty() ? "" : "{" + llvm::join(inputs_, ", ") + "}") + ")";
    if (!product_.inputsMayBeResult)
      for (const std::string &input : inputs_) fits += " && " + input + ".data != " + name_ + ".c.data";
    const std::string shape = formatv("{0}, {1}, {2}, {3}", host_.print(product_.batches), host_.print(product_.rows),
                                      host_.print(product_.columns), host_.print(product_.depth));
    const std::string requirements = host_.requirements();
    return (requirements.empty() ? "" : "if (" + requirements + ") ") + "{\nconst cu2asc::Product " + name_ + "{{" +
           shape + "}, " + describe(product_.a) + ", " + describe(product_.b) + ", " + describe(product_.c) + "};\n" +
           inputDeclarations_ + "if (" + fits + ") {\n" + entry + "<<<" + name_ + ".cores(), 0, " +
           surroundings_.launch + ".stream>>>(" + llvm::join(arguments_, ", ") + ");\nreturn;\n}\n}\n";
  }

  const ir::Kernel &kernel_;
  Product product_;
  const emit::Surroundings &surroundings_;
  std::set<std::string> headers_;
  LaunchPrinter host_;
  emit::Names names_;
  emit::Names launcherNames_ = surroundings_.launcherNames;
  const std::string name_ = launcherNames_.take("product");
  std::vector<std::string> parameters_, arguments_, inputs_;
  std::string inputDeclarations_;
  llvm::DenseMap<const ir::Variable *, const ir::Variable *> nullTests_;
};

} // namespace

std::optional<emit::Variant> lowerToCube(const ir::Kernel &kernel, const emit::Surroundings &surroundings,
                                         Diagnostics &diagnostics) {
  if (!ir::anyStmt(kernel.body, [](const ir::Stmt &stmt) { return stmt.isLoop(); })) return std::nullopt;
  // Each new reading has one more lesson, and there are at most eight.
  for (Lessons lessons;;) {
    try {
      IndexSpace space(kernel, lessons);
      emit::Variant variant = VariantPrinter(kernel, space, findProduct(kernel, space, lessons), surroundings).run();
      diagnostics.add("cube-product", kernel.place,
                      "'" + kernel.name + "' is a matrix product, and its sums are reordered");
      return variant;
    } catch (const ReadAgain &) {
      continue;
    } catch (const NotAProduct &refusal) {
      if (std::getenv("CU2ASC_DUMP_IR"))
        llvm::errs() << kernel.name << " is not for the Cube: " << refusal.reason << "\n";
      return std::nullopt;
    }
  }
}

} // namespace cu2asc::cube
