// A kernel that uses packs has other paths for buffers and sizes that do not suit them. The launcher can test for
// those.
#include "translator/analysis/Loops.h"
#include "translator/analysis/Polynomial.h"
#include "translator/ir/Build.h"
#include "translator/passes/Passes.h"
#include "translator/vector/Lanes.h"
#include "translator/vector/Normalize.h"
#include "translator/vector/Packs.h"

namespace cu2asc::vector {
namespace {

using namespace ir;
using Kind = Stmt::Kind;

constexpr std::uint64_t kWidestPack = 64;

/// The power of two that the node gives an integer's remainder by; 0 if it does not.
std::uint64_t modulusOf(const Expr &node) {
  if ((node.op != Op::And && node.op != Op::Rem) || !isInteger(node.type) || !node.operands[1]->isConstant()) return 0;
  const std::uint64_t modulus = node.operands[1]->bits + (node.op == Op::And ? 1 : 0);
  return llvm::isPowerOf2_64(modulus) && modulus <= kWidestPack ? modulus : 0;
}

/// Adds tests under which the number is a multiple in every thread. Wrapping round cannot change that.
void requireMultiple(const Kernel &kernel, const Polynomial &number, std::int64_t modulus,
                     std::vector<ExprPtr> &tests) {
  const std::vector<ExprPtr> atoms = number.atoms();
  const auto unknown = llvm::find_if(atoms, [&](const ExprPtr &atom) { return !isKnownAtLaunch(kernel, atom); });
  if (unknown == atoms.end()) {
    const ExprPtr value = number.toExpr(Type::I64);
    if (!dividedBy(value, modulus)) tests.push_back(binary(Op::Eq, binary(Op::Rem, value, modulus), 0));
    return;
  }
  requireMultiple(kernel, number.coefficientOf(*unknown), modulus, tests);
  requireMultiple(kernel, number.with(*unknown, Polynomial(0)), modulus, tests);
}

/// Nothing unless `bits` is an address that a launch can have aligned.
std::optional<std::vector<ExprPtr>> testsOfAlignment(const Kernel &kernel, ExprPtr bits, std::int64_t modulus) {
  while (isIndexConversion(*bits) && !isPointer(bits->type)) bits = bits->operands[0];
  const ExprPtr root = rootOf(bits);
  if (!isPointer(bits->type) || !kernel.findParameter(root->variable)) return std::nullopt;
  std::vector<ExprPtr> tests{
      targetValue(Type::Bool, "cu2asc::isAligned($0, $1)", {root, constant(Type::I32, modulus)})};
  requireMultiple(kernel, Polynomial::ideal(bits) - Polynomial::ideal(root), modulus, tests);
  return llvm::any_of(tests, [](const ExprPtr &test) { return test->is(0); }) ? std::nullopt : std::optional(tests);
}

/// For `for (i = n / c * c + threadIdx.x; i < n; ...)`, the test that `c` divides `n`. Null for any other loop.
ExprPtr testOfNoRemainder(const Kernel &kernel, const Stmt &loop, const CountedLoop &counted,
                          const Substitution &values) {
  const ExprPtr &test = loop.operands[0];
  if (test->op != Op::Lt || !isJust(test->operands[0], counted.counter)) return nullptr;
  const ExprPtr bound = substitute(test->operands[1], values);
  const Polynomial start =
      Polynomial::ideal(substitute(counted.start, values)) - Polynomial::ideal(builtin(Builtin::ThreadIdx, 0));
  const std::vector<ExprPtr> atoms = start.atoms();
  if (atoms.size() != 1 || atoms[0]->op != Op::Div || !isKnownAtLaunch(kernel, atoms[0])) return nullptr;
  const std::vector<ExprPtr> &parts = atoms[0]->operands;
  if (!equal(parts[0], bound) || !parts[1]->isConstant() ||
      start != Polynomial::ideal(atoms[0]) * Polynomial::ideal(parts[1]))
    return nullptr;
  return binary(Op::Eq, binary(Op::Rem, bound, parts[1]), 0);
}

bool testsDivisibility(const ExprPtr &condition) {
  return llvm::any_of(conjunctsOf(condition), [](const ExprPtr &test) {
    return test->op == Op::Eq && test->operands[1]->is(0) && modulusOf(*test->operands[0]) != 0;
  });
}

} // namespace

Substitution fixedValues(const Block &body) {
  constexpr std::size_t kMaxNodes = 80;
  const VariableCounts assignments = countAssignments(body);
  Substitution values;
  forEachStmt(body, [&](const Stmt &stmt) {
    if (!stmt.is(Kind::Assign) || assignments.lookup(stmt.target) != 1) return;
    const ExprPtr value = substitute(stmt.operands[0], values);
    const auto mayChange = [&](const Expr &node) {
      return node.op == Op::Load || node.op == Op::Target || assignments.contains(node.variable);
    };
    if (countNodes(value) <= kMaxNodes && !anyNode(value, mayChange)) values[stmt.target] = value;
  });
  return values;
}

void assumeAligned(Specialized &special) {
  Kernel &kernel = special.kernel;
  const Substitution values = fixedValues(kernel.body);
  replace(kernel.body, [&](const ExprPtr &node) -> ExprPtr {
    const auto modulus = static_cast<std::int64_t>(modulusOf(*node));
    const auto tests =
        modulus == 0 ? std::nullopt : testsOfAlignment(kernel, substitute(node->operands[0], values), modulus);
    if (!tests) return nullptr;
    llvm::append_range(special.guards, *tests);
    return constant(node->type, 0);
  });
}

void assumeWholePacks(Specialized &special, StmtTest isWanted) {
  Kernel &kernel = special.kernel;
  const Substitution values = fixedValues(kernel.body);
  expandEachStmt(kernel.body, [&](Stmt stmt) {
    const ExprPtr condition = stmt.is(Kind::If) ? substitute(stmt.operands[0], values) : nullptr;
    if (!condition || !isKnownAtLaunch(kernel, condition) || !anyStmt(stmt.body, isWanted) ||
        (anyStmt(stmt.otherwise, isWanted) && !testsDivisibility(condition)))
      return only(std::move(stmt));
    special.guards.push_back(condition);
    return std::move(stmt.body);
  });
  editEachBlock(kernel.body, [&](Block &block) {
    for (std::size_t i = block.size(); i-- > 0;) {
      const auto counted = findCountedLoop(block, i);
      const ExprPtr test = counted ? testOfNoRemainder(kernel, block[i], *counted, values) : nullptr;
      if (!test) continue;
      special.guards.push_back(test);
      block.erase(block.begin() + static_cast<std::ptrdiff_t>(i));
    }
  });
}

} // namespace cu2asc::vector
