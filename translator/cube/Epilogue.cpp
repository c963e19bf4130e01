#include "translator/cube/Epilogue.h"

#include "translator/ir/Walk.h"

#include <llvm/Support/FormatVariadic.h>

namespace cu2asc::cube {
namespace {

using ir::ExprPtr;
using ir::Op;
using ir::Type;

/// The scalar unit can hold a half and convert it, but computes only in float and integers.
bool needsMoreThanScalarUnit(const ir::Expr &node) {
  const bool holdsOnly = node.isConstant() || node.op == Op::Bitcast || node.op == Op::Convert;
  const auto isOdd = [&](Type type) {
    return type > Type::F32 || type == Type::BF16 || (type == Type::F16 && !holdsOnly);
  };
  return node.op == Op::Builtin || isOdd(node.type) ||
         llvm::any_of(node.operands, [&](const ExprPtr &operand) { return isOdd(operand->type); });
}

class EpiloguePrinter {
public:
  EpiloguePrinter(const Product &product, const EpilogueNames &given, emit::ExprPrinter &printer, emit::Names &names,
                  std::set<std::string> &headers, const VectorRules &rules)
      : product_(product), given_(given), rules_(rules), printer_(printer), names_(names), headers_(headers) {}

  std::string run() {
    const std::string sum = newTensor(Type::F32, "sum");
    known_.emplace_back(findSum(), sum);
    body_ += strip_ + ".LoadSums(" + sum + ");\n";
    const std::string result = tensorOf(product_.result);
    body_ += llvm::formatv("{0}.Store<{1}>({2}, {3});\n", strip_, elementTypeName(product_.c.element), given_.result,
                           result);

    // The strip's two queues hold two tensors each.
    constexpr unsigned kLocalBytes = 180 * 1024, kQueued = 4, kStep = 256, kMostLanes = 4096;
    const unsigned lanes =
        std::min(kLocalBytes / 4 / (tensors_ + scratchTensors_ + 1 + kQueued) / kStep * kStep, kMostLanes);
    if (lanes == 0) throw NotAProduct{"the epilogue is too long"};
    std::string text = llvm::formatv("cu2asc::ProductStrip {0}({1}, {2}, {3}, {4});\n", strip_, given_.pipe,
                                     given_.tiling, given_.workspace, lanes);
    const auto declare = [&](const std::string &name, unsigned tensors, bool laneNumbers) {
      text += llvm::formatv("cu2asc::Scratch {0};\n{0}.Init({1}, {2}, {3}, {4});\n", name, given_.pipe, lanes, tensors,
                            laneNumbers);
    };
    declare(values_, tensors_, false);
    if (usesScratch_) declare(scratch_, scratchTensors_, needsLaneNumbers_);
    return text + declarations_ + "while (" + strip_ + ".Next()) {\nconst uint32_t " + count_ + " = " + strip_ +
           ".Count();\n" + body_ + "}\n";
  }

private:
  ExprPtr findSum() const {
    ExprPtr sum;
    ir::forEachNode(product_.result, [&](const ExprPtr &node) { sum = node->variable == product_.sum ? node : sum; });
    if (!sum) throw NotAProduct{"the result does not use the sum"};
    return sum;
  }

  bool isScalar(const ExprPtr &value) const {
    return !ir::anyNode(value, [&](const ir::Expr &node) { return node.variable && !printer_.isBound(node.variable); });
  }

  std::string scalarOf(const ExprPtr &value) {
    if (ir::anyNode(value, needsMoreThanScalarUnit)) throw NotAProduct{"a scalar of the epilogue needs emulation"};
    return printer_.print(value);
  }

  std::string newTensor(Type type, const std::string &wish) {
    const std::string name = names_.take(wish);
    const std::string getter = type == Type::Bool  ? "GetMask"
                               : type == Type::F16 ? "Get<half>"
                               : isFloat(type)     ? "Get<float>"
                                                   : "Get<int32_t>";
    declarations_ += llvm::formatv("const auto {0} = {1}.{2}({3});\n", name, values_, getter, tensors_++);
    return name;
  }

  const VectorRule *ruleFor(const ir::Expr &expr, const std::string &scalars) const {
    const Type operands = expr.operands.at(expr.op == Op::Select ? 1 : 0)->type;
    return rules_.find(expr.op == Op::Call ? expr.text : ir::nameOf(expr.op), operands, expr.type, scalars);
  }

  std::string expand(llvm::StringRef rest, const std::string &dst, const std::vector<std::string> &operands) const {
    std::string text;
    while (rest.contains('{')) {
      const auto [plain, opened] = rest.split('{');
      const llvm::StringRef name = opened.split('}').first;
      text += plain;
      text += name == "dst"       ? dst
              : name == "scratch" ? scratch_
              : name == "count"   ? count_
                                  : operands.at(name[0] - 'a');
      rest = opened.split('}').second;
    }
    return text + rest.str();
  }

  void apply(const VectorRule *rule, const std::string &dst, const std::vector<std::string> &operands) {
    if (!rule) throw NotAProduct{"the vector unit lacks an operation of the epilogue"};
    if (!rule->header.empty()) headers_.insert(rule->header);
    scratchTensors_ = std::max(scratchTensors_, rule->scratch);
    usesScratch_ = usesScratch_ || rule->emit.find("{scratch}") != std::string::npos;
    needsLaneNumbers_ = needsLaneNumbers_ || rule->laneNumbers;
    body_ += expand(rule->emit, dst, operands) + ";\n";
    if (rule->header.empty()) body_ += "AscendC::PipeBarrier<PIPE_V>();\n";
  }

  void set(const std::string &dst, const ExprPtr &value) {
    if (isScalar(value)) return apply(rules_.find("broadcast", value->type, value->type, "a"), dst, {scalarOf(value)});
    apply(rules_.find("copy", value->type, value->type, ""), dst, {tensorOf(value)});
  }

  std::string tensorOf(const ExprPtr &value) {
    for (const auto &[expr, name] : known_)
      if (ir::equal(expr, value)) return name;
    std::string name;
    if (isScalar(value)) {
      set(name = newTensor(value->type, "constant"), value);
    } else if (value->variable) {
      name = load(value->variable);
    } else {
      name = value->op == Op::Select && isScalar(value->operands[0]) ? branch(*value) : compute(*value);
    }
    known_.emplace_back(value, name);
    return name;
  }

  std::string load(const ir::Variable *variable) {
    const auto input = llvm::find_if(product_.inputs, [&](const Input &each) { return each.variable == variable; });
    if (isSpeculative_ && input->matrix != product_.c) throw NotAProduct{"the data decide whether an input is read"};
    const auto &[address, strides] = given_.inputs[input - product_.inputs.begin()];
    const std::string name = newTensor(variable->type, variable->name);
    body_ += llvm::formatv("{0}.Load<{1}>({2}, {3}, {4});\n", strip_, elementTypeName(variable->type), name, address,
                           strides);
    return name;
  }

  std::string branch(const ir::Expr &choice) {
    const std::string name = newTensor(choice.type, "chosen");
    const std::size_t knownBefore = known_.size();
    body_ += "if (" + scalarOf(choice.operands[0]) + ") {\n";
    for (const unsigned arm : {1, 2}) {
      set(name, choice.operands[arm]);
      known_.resize(knownBefore);
      body_ += arm == 1 ? "} else {\n" : "}\n";
    }
    return name;
  }

  std::string compute(const ir::Expr &expr) {
    std::string scalars;
    for (const auto &[index, operand] : llvm::enumerate(expr.operands))
      if (isScalar(operand)) scalars += static_cast<char>('a' + index);
    if (!ruleFor(expr, scalars)) scalars.clear();
    const bool isLazy = expr.op == Op::Select || (expr.type == Type::Bool && (expr.op == Op::And || expr.op == Op::Or));
    const bool wasSpeculative = isSpeculative_;
    std::vector<std::string> operands;
    for (const auto &[index, operand] : llvm::enumerate(expr.operands)) {
      isSpeculative_ = wasSpeculative || (isLazy && index != 0);
      operands.push_back(llvm::is_contained(scalars, 'a' + index) ? scalarOf(operand) : tensorOf(operand));
    }
    isSpeculative_ = wasSpeculative;
    const std::string name = newTensor(expr.type, expr.type == Type::Bool ? "mask" : "value");
    apply(ruleFor(expr, scalars), name, operands);
    return name;
  }

  const Product &product_;
  const EpilogueNames &given_;
  const VectorRules &rules_;
  emit::ExprPrinter &printer_;
  emit::Names &names_;
  std::set<std::string> &headers_;
  const std::string strip_ = names_.take("strip"), values_ = names_.take("values");
  const std::string scratch_ = names_.take("scratch"), count_ = names_.take("count");
  std::string declarations_, body_;
  std::vector<std::pair<ExprPtr, std::string>> known_;
  unsigned tensors_ = 0, scratchTensors_ = 0;
  bool usesScratch_ = false, needsLaneNumbers_ = false;
  bool isSpeculative_ = false; ///< Some threads of the original would not evaluate this.
};

} // namespace

std::string elementTypeName(Type type) { return type == Type::BF16 ? "bfloat16_t" : emit::typeName(type); }

std::string printEpilogue(const Product &product, const EpilogueNames &given, emit::ExprPrinter &printer,
                          emit::Names &names, std::set<std::string> &headers, const VectorRules &rules) {
  return EpiloguePrinter(product, given, printer, names, headers, rules).run();
}

} // namespace cu2asc::cube
