#include "translator/vector/Estimate.h"

#include "translator/vector/Normalize.h"

#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/raw_ostream.h>

namespace cu2asc::vector {
namespace {

using namespace ir;

/// A wide loop is the one that walks the data, and the vector unit takes many of its trips at once.
constexpr double kTrips = 8, kWideTrips = 32, kWidePasses = 2;

class Estimator {
public:
  Estimator(const Program &program, const ThreadTarget &target)
      : program_(program), target_(target), shapes_(program.laneWork, program.lanes) {}

  Estimate run() {
    constexpr double kUsualTile = 4096, kUsualBlock = 256;
    const auto &block = program_.kernel.usualBlock;
    const double lanes = !program_.byBlocks ? kUsualTile
                         : block            ? (*block)[0] * (*block)[1] * (*block)[2]
                                            : kUsualBlock;
    addBlock(program_.laneWork, 1);
    const double starts = cyclesToStart(program_.kernel.body, lanes) * 64 / lanes;
    // DMA runs beside the computing.
    return {std::max(dma_, vector_ + starts), threads_ + streams_, std::max(dma_, threads_)};
  }

private:
  void add(const std::string &kind, double times) {
    vector_ += times * target_.estimates.at(kind).vector;
    threads_ += times * target_.estimates.at(kind).threads;
  }

  std::string kindOf(const Expr &node) const {
    if (node.op == Op::Call && target_.functions.contains(node.text)) return "hardware_function";
    if (node.op == Op::Call && target_.estimates.contains(node.text)) return node.text;
    if (node.op == Op::Call) return target_.quickFunctions.contains(node.text) ? "quick_function" : "function";
    if (node.op != Op::Div && node.op != Op::Rem)
      return node.op <= Op::Max && node.op != Op::Select ? "arithmetic" : "logic";
    return isFloat(node.type) ? "hardware_function" : node.operands[1]->isConstant() ? "divide_by_constant" : "divide";
  }

  void addValue(const ExprPtr &expr, double times) {
    if (expr->operands.empty()) return;
    const bool isIndex = !isFloat(expr->type) && expr->type != Type::Bool && shapes_.stridesOf(expr);
    if (!shapes_.varies(expr) || isIndex) return add("index", times);
    add(kindOf(*expr), times);
    for (const ExprPtr &operand : expr->operands) addValue(operand, times);
  }

  void addAccess(const Stmt &stmt, double times) {
    constexpr std::int64_t kShortStride = 16;
    const ExprPtr address = addressIn(stmt);
    const std::int64_t size = sizeOf(accessedType(stmt));
    const bool isShared = address->type == Type::LocalPointer;
    const ExprPtr &position = isShared ? address->operands[0] : address;
    addValue(position, times);
    if (!isLoad(stmt)) addValue(stmt.operands[1], times);
    if (isShared) return add(stmt.is(Effect::Atomic) ? "shared_atomic" : "shared", times);
    const auto strides = shapes_.stridesOf(position);
    if (!strides) return add("gather", times);
    if (strides->column->is(0)) return add(stmt.is(Effect::Atomic) ? "collective" : "index", times);
    if (!strides->column->isConstant() || std::abs(strides->column->integer()) > kShortStride * size)
      return add("column", times);
    const OperationCost &perByte = target_.estimates.at("streamed_byte");
    dma_ += times * static_cast<double>(size) * perByte.vector;
    streams_ += times * static_cast<double>(size) * perByte.threads;
    threads_ += times * target_.estimates.at("shared").threads;
  }

  void addBlock(const Block &block, double times) {
    for (const Stmt &stmt : block) {
      if (addressIn(stmt)) {
        addAccess(stmt, times);
        continue;
      }
      for (const ExprPtr &operand : stmt.operands) addValue(operand, times);
      if (stmt.isCollective()) add(stmt.is(Effect::Barrier) ? "barrier" : "collective", times);
      const double trips = (stmt.marks & kWide) != 0 ? kWideTrips : stmt.is(Stmt::Kind::While) ? kTrips : 1;
      addBlock(stmt.body, times * trips);
      addBlock(stmt.otherwise, times);
    }
  }

  /// What the instructions of the lowered code cost whatever their length, and its lane loops.
  double cyclesToStart(const Block &block, double lanes) const {
    double cycles = 0;
    for (const Stmt &stmt : block) {
      const bool isWide = (stmt.marks & kWide) != 0;
      if (stmt.is(Stmt::Kind::Repeat) && stmt.text.find("LaneLoop") != std::string::npos)
        cycles += lanes / 64 * target_.estimates.at("lane_loop").vector;
      else if (stmt.is(Stmt::Kind::Target) && !stmt.operands.empty())
        cycles += target_.estimates.at((stmt.marks & kUnordered) != 0 ? "instruction_start" : "helper_start").vector;
      else if (stmt.isLoop())
        cycles += (isWide ? kWidePasses : kTrips) *
                  cyclesToStart(stmt.body, isWide ? lanes * kWideTrips / kWidePasses : lanes);
      else
        cycles += std::max(cyclesToStart(stmt.body, lanes), cyclesToStart(stmt.otherwise, lanes));
    }
    return cycles;
  }

  const Program &program_;
  const ThreadTarget &target_;
  const Shapes shapes_;
  double vector_ = 0, threads_ = 0; ///< Of computing.
  double dma_ = 0, streams_ = 0;    ///< Of moving adjacent elements, by DMA and by threads.
};

} // namespace

Estimate estimate(const Program &program, const ThreadTarget &target) {
  const Estimate cycles = Estimator(program, target).run();
  if (std::getenv("CU2ASC_DUMP_IR"))
    llvm::errs() << llvm::formatv(
        "{0} takes {1:f0} cycles on the vector unit, {2:f0} on threads and {3:f0} on staged threads\n",
        program.kernel.name, cycles.vector, cycles.threads, cycles.stagedThreads);
  return cycles;
}

} // namespace cu2asc::vector
