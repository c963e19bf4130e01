#include "translator/ir/Build.h"
#include "translator/vector/Normalize.h"
#include "translator/vector/Tiles.h"

namespace cu2asc::vector {
namespace {

using namespace ir;

constexpr std::int64_t kLongestStride = 16;
/// More would leave too little room for a tile.
constexpr unsigned kMaxBytesPerLane = 192;

class TransferPlanner {
public:
  TransferPlanner(const Kernel &kernel, const LaneSpace &lanes, const Aliasing &aliasing)
      : kernel_(kernel), aliasing_(aliasing), accesses_(aliasing.accessesIn(kernel.body)),
        beforeCompute_(unrepeatableValues(kernel.body, lanes, false)),
        afterCompute_(unrepeatableValues(kernel.body, lanes, true)) {}

  std::vector<Transfer> run(std::size_t axes) {
    collect(kernel_.body, true);
    std::erase_if(transfers_, [&](Transfer &transfer) { return !numberFields(transfer); });
    unsigned bytes = 0;
    std::erase_if(transfers_, [&](const Transfer &transfer) {
      bytes += std::abs(transfer.stride) * sizeOf(transfer.accesses[0].type);
      return bytes > kMaxBytesPerLane;
    });
    for (auto late = transfers_.begin();
         (late = llvm::find_if(transfers_, [&](const Transfer &t) { return isOvertaken(t); })) != transfers_.end();)
      transfers_.erase(late);
    for (Transfer &transfer : transfers_) describe(transfer, axes);
    return std::move(transfers_);
  }

private:
  void collect(const Block &block, bool canStore) {
    std::vector<Transfer> here;
    for (const Stmt &stmt : block) {
      if (stmt.is(Stmt::Kind::If) && !beforeCompute_.varies(stmt.operands[0])) {
        collect(stmt.body, canStore && !afterCompute_.varies(stmt.operands[0]));
        collect(stmt.otherwise, canStore && !afterCompute_.varies(stmt.operands[0]));
      }
      const auto access = aliasing_.accessIn(stmt);
      if (!access || access->isShared() || stmt.is(Effect::Atomic) ||
          (access->writes ? !canStore : (stmt.marks & kLate) != 0) || !laneType(access->type))
        continue;
      const auto strides = (access->writes ? afterCompute_ : beforeCompute_).stridesOf(access->address);
      const ExprPtr stride = strides ? inElements(strides->column, access->type) : nullptr;
      if (!stride || !stride->isConstant() || stride->is(0) || std::abs(stride->integer()) > kLongestStride) continue;
      const auto group =
          llvm::find_if(here, [&](const Transfer &transfer) { return fits(transfer, *access, stride->integer()); });
      (group == here.end() ? here.emplace_back(Transfer{.stride = stride->integer()}) : *group)
          .accesses.push_back(*access);
    }
    llvm::append_range(transfers_, here);
  }

  bool fits(const Transfer &transfer, const Access &access, std::int64_t stride) const {
    const std::int64_t size = sizeOf(access.type);
    const VariableCounts assignments = countAssignments(kernel_.body);
    if (anyNode(access.address, [&](const Expr &node) {
          return assignments.lookup(node.variable) > 1 ||
                 (assignments.contains(node.variable) && !reads(transfer.accesses[0].address, node.variable));
        }))
      return false;
    return transfer.stride == stride && llvm::all_of(transfer.accesses, [&](const Access &other) {
             const auto bytes = aliasing_.distance(other, access);
             return other.writes == access.writes && other.type == access.type && bytes && *bytes != 0 &&
                    *bytes % size == 0 && std::abs(*bytes) < std::abs(stride) * size;
           });
  }

  /// False if there are gaps that a DMA would overwrite, or read while another core writes them.
  bool numberFields(Transfer &transfer) const {
    const Access &first = transfer.accesses[0];
    std::int64_t lowest = 0;
    for (const Access &access : transfer.accesses) lowest = std::min(lowest, *aliasing_.distance(first, access));
    for (const Access &access : transfer.accesses)
      transfer.fields.push_back((*aliasing_.distance(first, access) - lowest) / sizeOf(first.type));
    const auto mayRace = [&](const Access &load) {
      return hasWritersBetween(aliasing_, accesses_, load, transfer.stride * sizeOf(load.type));
    };
    return std::ssize(transfer.accesses) == std::abs(transfer.stride) ||
           (!first.writes && llvm::none_of(transfer.accesses, mayRace));
  }

  const Transfer *transferOf(const Access &access) const {
    for (const Transfer &transfer : transfers_)
      if (llvm::any_of(transfer.accesses, [&](const Access &other) { return other.stmt == access.stmt; }))
        return &transfer;
    return nullptr;
  }

  /// Whether delaying these stores would put one behind an access that the program makes later.
  bool isOvertaken(const Transfer &transfer) const {
    if (!transfer.accesses[0].writes) return false;
    const auto position = [&](const Access &access) {
      return llvm::find_if(accesses_, [&](const Access &other) { return other.stmt == access.stmt; });
    };
    return llvm::any_of(transfer.accesses, [&](const Access &store) {
      return std::any_of(position(store) + 1, accesses_.end(), [&](const Access &later) {
        const Transfer *other = transferOf(later);
        // Queued stores leave in the order of their last accesses, and a load is queued only if it is independent.
        const bool keepsOrder =
            other && (!later.writes || position(other->accesses.back()) >= position(transfer.accesses.back()));
        return !keepsOrder && aliasing_.mayOverlap(store, later);
      });
    });
  }

  void describe(Transfer &transfer, std::size_t axes) const {
    const Access &first = transfer.accesses[0];
    const Type type = first.type == Type::U32 ? Type::I32 : first.type;
    const std::string stem = first.root ? first.root->name : "data";
    const bool isAlsoRead = first.writes && llvm::any_of(accesses_, [&](const Access &other) {
                              return !other.writes && other.root == first.root;
                            });
    const std::string name = stem + (isAlsoRead ? "Out" : "");
    transfer.window = {kernel_.add(Variable{.name = name + "Local", .type = type, .lanes = true}),
                       static_cast<unsigned>(std::abs(transfer.stride)), !first.writes, name};
    VariableSet positions = variablesRead(first.address);
    positions.remove_if([](const Variable *variable) { return !variable->neverNegative; });
    const bool coversAllAxes = positions.size() > axes; // The lane counts too.
    transfer.isReadOnce =
        coversAllAxes && first.root && !mayFault(first.address) && llvm::count_if(accesses_, [&](const Access &other) {
                                                                     return !other.writes && other.root == first.root;
                                                                   }) == std::ssize(transfer.accesses);
    if (first.writes && transfer.stride != 1)
      transfer.gathered = kernel_.add(Variable{.name = stem + "Fields", .type = *laneType(type), .lanes = true});
  }

  const Kernel &kernel_;
  const Aliasing &aliasing_;
  const std::vector<Access> accesses_;
  const Shapes beforeCompute_;
  const Shapes afterCompute_;
  std::vector<Transfer> transfers_;
};

} // namespace

std::vector<Transfer> planTransfers(const Kernel &kernel, const LaneSpace &lanes, const Aliasing &aliasing,
                                    std::size_t axes) {
  return TransferPlanner(kernel, lanes, aliasing).run(axes);
}

} // namespace cu2asc::vector
