#include "translator/vector/Aliasing.h"

#include "translator/analysis/Polynomial.h"
#include "translator/analysis/Uniformity.h"
#include "translator/ir/Build.h"
#include "translator/vector/LowerVector.h"
#include "translator/vector/Normalize.h"

namespace cu2asc::vector {
namespace {

using namespace ir;

void markLate(Block &block, const Aliasing &aliasing, bool inLockStep, std::vector<Access> &written) {
  for (Stmt &stmt : block) {
    if (const auto access = aliasing.accessIn(stmt)) {
      const auto precedes = [&](const Access &write) {
        // Another thread's write through the same parameter may be anywhere.
        return aliasing.mayOverlap(write, *access) || (inLockStep && write.root == access->root);
      };
      stmt.marks &= ~kLate;
      if (access->writes)
        written.push_back(*access);
      else if (access->isShared() || llvm::any_of(written, precedes))
        stmt.marks |= kLate;
    }
    if (stmt.isLoop())
      llvm::copy_if(aliasing.accessesIn(stmt.body), std::back_inserter(written),
                    [](const Access &a) { return a.writes; });
    std::vector<Access> inOtherArm = stmt.otherwise.empty() || inLockStep ? std::vector<Access>{} : written;
    markLate(stmt.body, aliasing, inLockStep, written);
    markLate(stmt.otherwise, aliasing, inLockStep, inLockStep ? written : inOtherArm);
    for (const Access &write : inOtherArm)
      if (llvm::none_of(written, [&](const Access &known) { return known.stmt == write.stmt; }))
        written.push_back(write);
  }
}

} // namespace

Aliasing::Aliasing(const Kernel &kernel, bool rootsAreApart) : kernel_(kernel), rootsAreApart_(rootsAreApart) {
  forEachStmt(kernel.body, [&](const Stmt &stmt) {
    if (stmt.target) values_[stmt.target].push_back(stmt.is(Stmt::Kind::Assign) ? stmt.operands[0] : nullptr);
  });
}

const Variable *Aliasing::rootOf(const ExprPtr &address, VariableSet &visited) const {
  const Variable *pointer = address ? ir::rootOf(address)->variable : nullptr;
  if (!pointer || !values_.contains(pointer)) return kernel_.findParameter(pointer) ? pointer : nullptr;
  if (!visited.insert(pointer)) return nullptr;
  const Variable *root = nullptr;
  for (const ExprPtr &value : values_.at(pointer)) {
    if (value && ir::rootOf(value)->variable == pointer) continue;
    const Variable *other = rootOf(value, visited);
    if (!other || (root && root != other)) return nullptr;
    root = other;
  }
  return root;
}

std::optional<Access> Aliasing::accessIn(const Stmt &stmt) const {
  const ExprPtr address = addressIn(stmt);
  if (!address) return std::nullopt;
  VariableSet visited;
  return Access{&stmt, address, rootOf(address, visited), accessedType(stmt), !isLoad(stmt)};
}

std::vector<Access> Aliasing::accessesIn(const Block &block) const {
  std::vector<Access> accesses;
  forEachStmt(block, [&](const Stmt &stmt) {
    if (const auto access = accessIn(stmt)) accesses.push_back(*access);
  });
  return accesses;
}

bool Aliasing::isRestricted(const Access &access) const {
  return access.root && kernel_.findParameter(access.root)->restricted;
}

std::optional<std::int64_t> Aliasing::distance(const Access &a, const Access &b) const {
  if (a.isShared() != b.isShared()) return std::nullopt;
  const auto polynomial = [](const Access &access) {
    return Polynomial::ideal(access.isShared() ? access.address->operands[0] : access.address);
  };
  return (polynomial(b) - polynomial(a)).constant();
}

bool Aliasing::mayOverlap(const Access &a, const Access &b) const {
  if (a.isShared() || b.isShared()) return a.isShared() == b.isShared();
  if (!a.root || !b.root) return true;
  if (a.root != b.root) return !rootsAreApart_ && !isRestricted(a) && !isRestricted(b);
  // A variable of the kernel's may have changed between the two.
  if (anyNode(a.address, [&](const Expr &node) { return values_.contains(node.variable); })) return true;
  const auto bytes = distance(a, b);
  return !bytes || (*bytes < std::int64_t{sizeOf(a.type)} && -*bytes < std::int64_t{sizeOf(b.type)});
}

bool tellsThreadsApart(const Kernel &kernel, const ExprPtr &address) {
  const VariableSet assigned = variablesAssigned(kernel.body);
  return !anyNode(kernel.body, [&](const Expr &node) {
    if (isBlockPosition(node))
      return !anyNode(address, [&](const Expr &own) { return isBlockPosition(own) && own.bits == node.bits; });
    return node.variable && node.variable->neverNegative && !assigned.contains(node.variable) &&
           !reads(address, node.variable);
  });
}

bool hasWritersBetween(const Aliasing &aliasing, const std::vector<Access> &all, const Access &load,
                       std::int64_t strideBytes) {
  return llvm::any_of(all, [&](const Access &other) {
    if (!other.writes || other.isShared() || other.root != load.root) return false;
    const auto bytes = aliasing.distance(load, other);
    return !bytes || (*bytes != 0 && std::abs(*bytes) >= std::abs(strideBytes));
  });
}

void markLoadsOfOtherBlocks(Kernel &kernel) {
  const Aliasing aliasing(kernel);
  std::vector<Access> written = aliasing.accessesIn(kernel.body);
  std::erase_if(written, [](const Access &access) { return !access.writes; });
  markLate(kernel.body, aliasing, true, written);
  const auto settle = [](Block &block, const auto &self) -> void {
    for (Stmt &stmt : block) {
      if (isLoad(stmt) && (stmt.marks & kLate) != 0 && addressIn(stmt)->type == Type::Pointer)
        stmt.operands[0] = load(accessedType(stmt), addressIn(stmt));
      if (!stmt.isLoop() || (stmt.marks & kWide) != 0) self(stmt.body, self);
      self(stmt.otherwise, self);
    }
  };
  settle(kernel.body, settle);
}

void markLateLoads(Kernel &kernel, bool rootsAreApart, bool inLockStep) {
  std::vector<Access> written;
  markLate(kernel.body, Aliasing(kernel, rootsAreApart), inLockStep, written);
}

} // namespace cu2asc::vector
