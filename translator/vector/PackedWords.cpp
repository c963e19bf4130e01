#include "translator/ir/Build.h"
#include "translator/passes/Passes.h"
#include "translator/vector/Normalize.h"

namespace cu2asc::vector {
namespace {

using namespace ir;
using Kind = Stmt::Kind;

/// The same bits, before any casts between types of one size.
const ExprPtr &uncast(const ExprPtr &value) {
  const bool isCast = value->op == Op::Bitcast ||
                      (value->op == Op::Convert && isInteger(value->type) && isInteger(value->operands[0]->type) &&
                       sizeOf(value->type) == sizeOf(value->operands[0]->type));
  return isCast ? uncast(value->operands[0]) : value;
}

/// The word that the node cuts a narrower integer from, and the byte where that starts.
std::optional<std::pair<const Variable *, unsigned>> pieceOf(const Expr &node) {
  if (node.op != Op::Convert || !isInteger(node.type) || !isInteger(node.operands[0]->type) ||
      sizeOf(node.type) >= sizeOf(node.operands[0]->type))
    return std::nullopt;
  const Expr &source = *node.operands[0];
  if (source.variable) return std::pair(source.variable, 0);
  if (source.op != Op::Shr || !source.operands[0]->variable || !source.operands[1]->isConstant()) return std::nullopt;
  const std::uint64_t bits = source.operands[1]->bits;
  if (bits % bitsOf(node.type) != 0 || bits >= bitsOf(source.type)) return std::nullopt;
  return std::pair(source.operands[0]->variable, bits / 8);
}

void narrowLoads(Kernel &kernel) {
  const VariableCounts assignments = countAssignments(kernel.body);
  const VariableCounts allReads = countReads(kernel.body);
  llvm::DenseMap<const Variable *, std::vector<ExprPtr>> cuts;
  forEachNode(kernel.body, [&](const ExprPtr &node) {
    if (const auto piece = pieceOf(*node)) cuts[piece->first].push_back(node);
  });
  llvm::DenseMap<const Expr *, ExprPtr> pieces;
  expandEachStmt(kernel.body, [&](Stmt stmt) {
    if (!stmt.is(Kind::Assign) || !cuts.contains(stmt.target) ||
        cuts[stmt.target].size() != allReads.lookup(stmt.target) || assignments.lookup(stmt.target) != 1)
      return only(std::move(stmt));
    const ExprPtr word = uncast(stmt.operands[0]);
    if (word->op != Op::Load || word->isVolatile) return only(std::move(stmt));
    Block loads;
    for (const ExprPtr &cut : cuts[stmt.target]) {
      loads.push_back(assign(kernel.temporary("piece", cut->type),
                             load(cut->type, offset(word->operands[0], pieceOf(*cut)->second))));
      pieces[cut.get()] = read(loads.back().target);
    }
    Block result;
    appendInPlaceOf(result, std::move(loads), stmt);
    return result;
  });
  replace(kernel.body, [&](const ExprPtr &node) { return pieces.lookup(node.get()); });
}

/// Collects `a | b << 16 | ...` by the byte where each part starts. False if the word is anything else.
bool collectPieces(const ExprPtr &word, std::map<unsigned, ExprPtr> &pieces) {
  if (word->op == Op::Or) return collectPieces(word->operands[0], pieces) && collectPieces(word->operands[1], pieces);
  const bool isShifted = word->op == Op::Shl && word->operands[1]->isConstant() && word->operands[1]->bits % 8 == 0;
  const ExprPtr &widened = isShifted ? word->operands[0] : word;
  if (widened->op != Op::Convert || !isInteger(widened->operands[0]->type) || isSigned(widened->operands[0]->type))
    return false;
  return pieces.emplace(isShifted ? word->operands[1]->bits / 8 : 0, widened->operands[0]).second;
}

Block narrowStore(Stmt stmt) {
  if (!stmt.is(Kind::Store) || stmt.isVolatile || llvm::any_of(stmt.operands, readsMemory))
    return only(std::move(stmt));
  const ExprPtr word = uncast(stmt.operands[1]);
  std::map<unsigned, ExprPtr> pieces;
  if (word->op != Op::Or || !collectPieces(word, pieces)) return only(std::move(stmt));
  Block stores;
  unsigned end = 0;
  for (const auto &[start, piece] : pieces) {
    if (start != std::exchange(end, start + sizeOf(piece->type))) return only(std::move(stmt));
    stores.push_back(store(offset(stmt.operands[0], start), piece));
  }
  if (end != sizeOf(word->type)) return only(std::move(stmt));
  Block result;
  appendInPlaceOf(result, std::move(stores), stmt);
  return result;
}

} // namespace

void retypePieces(Kernel &kernel) {
  llvm::DenseMap<const Variable *, Type> readAs;
  VariableCounts otherReads = countReads(kernel.body);
  forEachNode(kernel.body, [&](const ExprPtr &node) {
    if (node->op != Op::Bitcast || !isFloat(node->type) || !node->operands[0]->variable) return;
    readAs[node->operands[0]->variable] = node->type;
    --otherReads[node->operands[0]->variable];
  });
  llvm::DenseMap<const Variable *, const Variable *> floats;
  forEachStmt(kernel.body, [&](const Stmt &stmt) {
    if (!stmt.is(Kind::Assign) || !isInteger(stmt.target->type) || sizeOf(stmt.target->type) != 2) return;
    const ExprPtr &value = stmt.operands[0];
    const Type type = value->op == Op::Bitcast                                       ? value->operands[0]->type
                      : readAs.contains(stmt.target) && otherReads[stmt.target] == 0 ? readAs[stmt.target]
                                                                                     : value->type;
    if (isFloat(type) && !floats.contains(stmt.target))
      floats[stmt.target] =
          kernel.add(Variable{.name = stmt.target->name, .type = type, .temporary = stmt.target->temporary});
  });
  forEachStmt(kernel.body, [&](const Stmt &stmt) {
    if (!stmt.is(Kind::Assign) || kernel.findParameter(stmt.target)) floats.erase(stmt.target);
  });
  Substitution retyped;
  editEachStmt(kernel.body, [&](Stmt &stmt) {
    const Variable *asFloat = floats.lookup(stmt.target);
    if (!asFloat) return;
    retyped[stmt.target] = bitcast(stmt.target->type, read(asFloat));
    stmt.target = asFloat;
    stmt.operands[0] = bitcast(asFloat->type, stmt.operands[0]);
  });
  rewrite(kernel.body, [&](const ExprPtr &node) {
    const bool castsLoad =
        node->op == Op::Bitcast && node->operands[0]->op == Op::Load && sizeOf(node->type) == 2 && isFloat(node->type);
    return castsLoad ? load(node->type, node->operands[0]->operands[0], node->operands[0]->isVolatile)
                     : retyped.lookup(node->variable);
  });
  editEachStmt(kernel.body, [](Stmt &stmt) {
    if (stmt.is(Kind::Store) && stmt.operands[1]->op == Op::Bitcast && isInteger(stmt.operands[1]->type) &&
        sizeOf(stmt.operands[1]->type) == 2)
      stmt.operands[1] = stmt.operands[1]->operands[0];
  });
}

void unpackWords(Kernel &kernel) {
  narrowLoads(kernel);
  expandEachStmt(kernel.body, narrowStore);
  cleanUp(kernel);
  retypePieces(kernel);
}

} // namespace cu2asc::vector
