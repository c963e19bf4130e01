#include "translator/ir/Build.h"
#include "translator/vector/Normalize.h"
#include "translator/vector/Tiles.h"

namespace cu2asc::vector {
namespace {

using namespace ir;
using Kind = Stmt::Kind;

class AccessMerger {
public:
  AccessMerger(Kernel &kernel, const LaneSpace &lanes, bool rootsAreApart, bool inLockStep)
      : kernel_(kernel), aliasing_(kernel, rootsAreApart), shapes_(kernel.body, lanes), inLockStep_(inLockStep),
        accesses_(aliasing_.accessesIn(kernel.body)) {}

  void run() { merge(kernel_.body, {}); }

private:
  /// What memory is known to hold.
  struct Content {
    Access access;
    const Variable *value;
  };
  using Contents = std::vector<Content>;

  bool isSame(const Access &a, const Access &b) const { return a.type == b.type && aliasing_.distance(a, b) == 0; }

  const Variable *lookUp(const Contents &contents, const Access &access) const {
    const auto found = llvm::find_if(contents, [&](const Content &content) { return isSame(content.access, access); });
    return found == contents.end() ? nullptr : found->value;
  }

  void forget(Contents &contents, const Stmt &outer) const {
    forEachStmt(outer, [&](const Stmt &stmt) {
      const auto write = isLoad(stmt) ? std::nullopt : aliasing_.accessIn(stmt);
      std::erase_if(contents, [&](const Content &content) {
        return stmt.isCollective() || (write && aliasing_.mayOverlap(*write, content.access)) ||
               (stmt.target && (stmt.target == content.value || reads(content.access.address, stmt.target)));
      });
    });
  }

  void merge(Block &block, Contents contents) {
    for (std::size_t i = 0; i < block.size(); ++i) {
      if (block[i].isLoop()) forget(contents, block[i]);
      if (!block[i].body.empty()) merge(block[i].body, contents);
      if (!block[i].otherwise.empty()) merge(block[i].otherwise, contents);
      if (block[i].is(Kind::If)) sinkStores(block, i, contents);
      const auto access = aliasing_.accessIn(block[i]);
      const bool isGlobal = access && !access->isShared() && !block[i].operands[0]->isVolatile;
      if (isGlobal && block[i].is(Kind::Store) && isLoadedAgain(*access) && !block[i].operands[1]->variable) {
        const Variable *stored = kernel_.temporary("stored", access->type);
        Stmt compute = assign(stored, std::exchange(block[i].operands[1], read(stored)));
        compute.place = block[i].place;
        std::swap(compute.comment, block[i].comment);
        block.insert(block.begin() + static_cast<std::ptrdiff_t>(i++), std::move(compute));
      }
      Stmt &stmt = block[i];
      const Variable *known = isGlobal && isLoad(stmt) ? lookUp(contents, *access) : nullptr;
      if (known) stmt.operands[0] = read(known);
      forget(contents, stmt);
      const Variable *value = isLoad(stmt) ? stmt.target : stmt.is(Kind::Store) ? stmt.operands[1]->variable : nullptr;
      if (isGlobal && value && !reads(access->address, value)) contents.push_back({*access, value});
    }
  }

  bool isLoadedAgain(const Access &store) const {
    return llvm::any_of(accesses_, [&](const Access &other) { return !other.writes && isSame(other, store); });
  }

  /// The arm's last access, if it is a store that could as well follow the branch.
  Stmt *lastStore(Block &arm, const Stmt &branch) const {
    const auto touchesMemory = [](const Stmt &stmt) { return hasSideEffects(stmt) || anyStmt(stmt, isLoad); };
    const auto last = std::find_if(arm.rbegin(), arm.rend(), touchesMemory);
    if (last == arm.rend() || !last->is(Kind::Store) || last->operands[0]->type != Type::Pointer) return nullptr;
    const VariableSet changed = variablesAssigned(branch);
    const bool moves = anyNode(last->operands[0], [&](const Expr &node) { return changed.contains(node.variable); });
    return moves || !laneType(last->operands[1]->type) ? nullptr : &*last;
  }

  /// Whether the thread alone uses the address, so that it may store what is already there.
  bool ownsAddress(const Access &store) const {
    const auto strides = shapes_.stridesOf(store.address);
    return !inLockStep_ && store.root && tellsThreadsApart(kernel_, store.address) && strides &&
           strides->column->isConstant() && !strides->column->is(0) &&
           llvm::all_of(accesses_,
                        [&](const Access &other) { return other.root != store.root || isSame(other, store); });
  }

  void sinkStores(Block &block, std::size_t index, const Contents &before) {
    Block stores;
    Stmt &branch = block[index];
    while (true) {
      Stmt *first = lastStore(branch.body, branch);
      Stmt *second = lastStore(branch.otherwise, branch);
      if (!first && !second) break;
      const Access access = *aliasing_.accessIn(first ? *first : *second);
      const Variable *chosen = kernel_.temporary("result", access.type);
      if (first && second && !isSame(access, *aliasing_.accessIn(*second))) break;
      if (!first || !second) {
        Block &idleArm = first ? branch.otherwise : branch.body;
        const Variable *old = lookUp(before, access);
        if (!old || llvm::any_of(idleArm, hasSideEffects) || variablesAssigned(branch).contains(old) ||
            !shapes_.varies(branch.operands[0]) || !ownsAddress(access))
          break;
        idleArm.push_back(assign(chosen, read(old)));
      }
      stores.insert(stores.begin(), store(access.address, read(chosen)))->place = access.stmt->place;
      for (Stmt *moved : {first, second}) {
        if (!moved) continue;
        moved->kind = Kind::Assign;
        moved->target = chosen;
        moved->operands.erase(moved->operands.begin());
      }
    }
    block.insert(block.begin() + static_cast<std::ptrdiff_t>(index) + 1, stores.begin(), stores.end());
  }

  Kernel &kernel_;
  const Aliasing aliasing_;
  const Shapes shapes_;
  bool inLockStep_;
  std::vector<Access> accesses_; ///< Their statements have moved.
};

} // namespace

void mergeAccesses(Kernel &kernel, const LaneSpace &lanes, bool rootsAreApart, bool inLockStep) {
  AccessMerger(kernel, lanes, rootsAreApart, inLockStep).run();
}

} // namespace cu2asc::vector
