#include "translator/ir/Build.h"
#include "translator/ir/Walk.h"
#include "translator/passes/Passes.h"

#include <llvm/ADT/MapVector.h>
#include <set>

namespace cu2asc::ir {
namespace {

using Pieces = std::map<std::int64_t, const Variable *>;

struct Usage {
  std::vector<std::pair<std::int64_t, Type>> accesses; ///< Stores first: their types are the natural ones.
  unsigned mentions = 0;
};

llvm::MapVector<const Object *, Usage> findUsages(const Block &block) {
  llvm::MapVector<const Object *, Usage> usages;
  const auto note = [&](const ExprPtr &address, Type type) {
    if (const auto fixed = fixedAddress(address)) usages[fixed->first].accesses.emplace_back(fixed->second, type);
  };
  forEachStmt(block, [&](const Stmt &stmt) {
    if (stmt.is(Stmt::Kind::Store)) note(stmt.operands[0], stmt.operands[1]->type);
  });
  forEachNode(block, [&](const ExprPtr &node) {
    if (node->op == Op::Load) note(node->operands[0], node->type);
    if (node->object) ++usages[node->object].mentions;
  });
  return usages;
}

/// Cuts the object wherever an access starts or ends. Nothing if a piece has a size that no type has.
std::optional<Pieces> cutIntoPieces(const Kernel &kernel, const Object &object, const Usage &usage) {
  std::set<std::int64_t> cuts;
  for (const auto &[start, type] : usage.accesses) cuts.insert({start, start + sizeOf(type)});
  Pieces pieces;
  for (const auto &[start, type] : usage.accesses) {
    for (auto cut = cuts.find(start); *cut < start + sizeOf(type); ++cut) {
      const auto size = static_cast<unsigned>(*std::next(cut) - *cut);
      if (!llvm::isPowerOf2_32(size)) return std::nullopt;
      const Variable *&piece = pieces[*cut];
      if (piece && (piece->type != Type::Bool || type == Type::Bool)) continue;
      const auto field = object.fields.find(*cut);
      Variable variable =
          field != object.fields.end() ? field->second : Variable{object.name + "_" + std::to_string(*cut)};
      variable.type = size == sizeOf(type) ? type : integerType(size, false);
      variable.temporary = object.temporary;
      piece = kernel.add(std::move(variable));
    }
  }
  return pieces;
}

ExprPtr gather(const Pieces &pieces, std::int64_t start, Type type) {
  if (const Variable *whole = pieces.at(start); sizeOf(whole->type) == sizeOf(type)) return bitcast(type, read(whole));
  ExprPtr bits = constant(bitsType(type), 0);
  for (const auto &[at, piece] : llvm::make_range(pieces.find(start), pieces.lower_bound(start + sizeOf(type)))) {
    const ExprPtr part = convert(bits->type, bitcast(bitsType(piece->type), read(piece)));
    bits = binary(Op::Or, bits, binary(Op::Shl, part, (at - start) * 8));
  }
  return bitcast(type, bits);
}

Block scatter(const Kernel &kernel, const Pieces &pieces, std::int64_t start, const ExprPtr &value) {
  if (const Variable *whole = pieces.at(start); sizeOf(whole->type) == sizeOf(value->type))
    return {assign(whole, bitcast(whole->type, value))};
  const Variable *bits = kernel.temporary("bits", bitsType(value->type));
  Block block{assign(bits, bitcast(bits->type, value))};
  for (const auto &[at, piece] :
       llvm::make_range(pieces.find(start), pieces.lower_bound(start + sizeOf(value->type)))) {
    const ExprPtr part = convert(bitsType(piece->type), binary(Op::Shr, read(bits), (at - start) * 8));
    block.push_back(assign(piece, bitcast(piece->type, part)));
  }
  return block;
}

} // namespace

bool promoteObjects(Kernel &kernel) {
  llvm::DenseMap<const Object *, Pieces> promoted;
  for (const auto &[object, usage] : findUsages(kernel.body))
    if (object->storage == Storage::Private && usage.mentions == usage.accesses.size())
      if (auto pieces = cutIntoPieces(kernel, *object, usage)) promoted[object] = std::move(*pieces);
  if (promoted.empty()) return false;
  replace(kernel.body, [&](const ExprPtr &node) -> ExprPtr {
    const auto fixed = node->op == Op::Load ? fixedAddress(node->operands[0]) : std::nullopt;
    return fixed && promoted.contains(fixed->first) ? gather(promoted[fixed->first], fixed->second, node->type)
                                                    : nullptr;
  });
  expandEachStmt(kernel.body, [&](Stmt stmt) {
    const auto fixed = stmt.is(Stmt::Kind::Store) ? fixedAddress(stmt.operands[0]) : std::nullopt;
    if (!fixed || !promoted.contains(fixed->first)) return only(std::move(stmt));
    return scatter(kernel, promoted[fixed->first], fixed->second, stmt.operands[1]);
  });
  // Padding, say, is read and never written.
  const VariableSet assigned = variablesAssigned(kernel.body);
  for (const Variable *variable : variablesRead(kernel.body))
    if (!assigned.contains(variable) && !kernel.findParameter(variable))
      kernel.body.insert(kernel.body.begin(), assign(variable, constant(variable->type, 0)));
  return true;
}

} // namespace cu2asc::ir
