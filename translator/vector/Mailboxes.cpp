// Loads and stores of a block in lock-step that get a queue of their own, so that their copies overlap its arithmetic.
#include "translator/analysis/Polynomial.h"
#include "translator/ir/Build.h"
#include "translator/vector/Blocks.h"
#include "translator/vector/Normalize.h"
#include "translator/vector/Vectorizer.h"

namespace cu2asc::vector {
namespace {

using namespace ir;

constexpr const char *kHeader = "cu2asc/lane_queues.h";
/// A pipe pair has 8 event ids. Each buffer takes one, and helpers need one.
constexpr std::ptrdiff_t kMaxEachWay = 6;

class LookAheadPlanner {
public:
  LookAheadPlanner(Kernel &kernel, const Kernel &original, const LaneSpace &lanes, std::vector<ExprPtr> &guards)
      : original_(original), aliasing_(kernel), lanes_(lanes), guards_(guards),
        unrepeatable_(unrepeatableValues(kernel.body, lanes, false)) {}

  void plan(Block &block, bool isForeseen) {
    for (Stmt &stmt : block) {
      if ((stmt.marks & kTall) != 0) { // Its lanes are not the block's.
        noteWrites(stmt.body);
        continue;
      }
      const bool isWide = (stmt.marks & kWide) != 0;
      if (stmt.isLoop() && !isWide) noteWrites(stmt.body);
      if (isLoad(stmt)) mark(stmt, isForeseen);
      const bool isInnerForeseen =
          isForeseen && !stmt.body.empty() && (isWide || !stmt.isLoop()) && !unrepeatable_.readsLanes(stmt.operands[0]);
      if (isWide) { // Its own stores are to other elements than those of later trips.
        for (Stmt &inner : stmt.body)
          if (isLoad(inner) && !meetsStoreOfItsTrip(inner, stmt)) mark(inner, isInnerForeseen);
      } else {
        plan(stmt.body, isInnerForeseen);
        plan(stmt.otherwise, isInnerForeseen);
      }
      noteWrites({stmt});
    }
  }

  void noteWrites(const Block &block) {
    for (const Access &access : aliasing_.accessesIn(block))
      if (access.writes && !access.isShared()) written_.insert(access.root);
  }

private:
  bool meetsStoreOfItsTrip(const Stmt &load, const Stmt &loop) const {
    const Access loaded = *aliasing_.accessIn(load);
    for (const Access &access : aliasing_.accessesIn(loop.body)) {
      if (access.stmt == &load) break;
      if (access.writes && aliasing_.mayOverlap(access, loaded)) return true;
    }
    return false;
  }

  void mark(Stmt &load, bool isForeseen) {
    const Access access = *aliasing_.accessIn(load);
    if (access.isShared() || !access.root || written_.contains(access.root) || written_.contains(nullptr)) return;
    std::vector<Access> involved = Aliasing(original_).accessesIn(original_.body);
    std::erase_if(involved, [&](const Access &other) {
      return other.writes ? !written_.contains(other.root) : other.root != access.root;
    });
    const ExprPtr areApart =
        testOfApartness(original_, involved, {{lanes_.column, builtin(Builtin::BlockDim, 0)}}, false);
    if (!areApart) return;
    if (!unrepeatable_.stridesOf(access.address)) isForeseen = false;
    if (!areApart->is(1) && (!isForeseen || !lanes_.affects(access.address))) return;
    guards_.push_back(areApart);
    load.marks |= kEarly | (isForeseen ? kForeseen : 0);
  }

  const Kernel &original_;
  const Aliasing aliasing_;
  const LaneSpace &lanes_;
  std::vector<ExprPtr> &guards_;
  const Shapes unrepeatable_;
  VariableSet written_; ///< The roots that the block may have written so far.
};

} // namespace

void planLookAhead(Kernel &kernel, const Kernel &original, const LaneSpace &lanes, std::vector<ExprPtr> &guards,
                   bool seesOtherBlocks) {
  if (lanes.width) return;
  LookAheadPlanner planner(kernel, original, lanes, guards);
  if (seesOtherBlocks) planner.noteWrites(kernel.body);
  planner.plan(kernel.body, true);
}

void assignBuffers(std::vector<Mailbox> &mailboxes) {
  // A second buffer halves the longest row that one pass can take. With many queues, other loops hide the wait anyway.
  constexpr std::ptrdiff_t kFew = 2;
  if (std::ssize(mailboxes) >= kMaxEachWay - 1 || llvm::count_if(mailboxes, std::mem_fn(&Mailbox::isWide)) > kFew)
    return;
  for (Mailbox &mailbox : mailboxes) mailbox.buffers = mailbox.isWide ? 2 : 1;
}

const Mailbox *Vectorizer::openMailbox(const Stmt &stmt) {
  const Access access = *aliasing_.accessIn(stmt);
  const auto strides = elementStrides(access.address, access.type);
  const auto goesSameWay = [&](const Mailbox &other) { return other.isInput != access.writes; };
  if (!inLockStep_ || hasRows_ || context_.mask || !strides || !strides->column->is(1) ||
      llvm::count_if(resources_.mailboxes, goesSameWay) == kMaxEachWay)
    return nullptr;
  if (context_.lanes.width) {
    // A wide loop has rows of 16 lanes or a multiple, and steps at least as long.
    const bool hasWholeBlocks =
        sizeOf(access.type) > 1 || Polynomial::ideal(wideStep_) == Polynomial::ideal(context_.lanes.width);
    if (!context_.isWide || !hasWholeBlocks || Polynomial::ideal(strides->row) != Polynomial::ideal(wideStep_))
      return nullptr;
  }
  const std::string stem = access.root ? access.root->name : "data";
  const Type type = access.type == Type::U32 ? Type::I32 : access.type;
  resources_.headers.insert(kHeader);
  return &resources_.mailboxes.emplace_back(Mailbox{
      kernel_.add(Variable{.name = stem + (access.writes ? "Outbox" : "Inbox"), .type = type}),
      kernel_.add(Variable{.name = stem + "Local", .type = type, .lanes = true}), !access.writes, context_.isWide});
}

ExprPtr Vectorizer::loadFromInbox(const Stmt &stmt) {
  const ExprPtr address = addressIn(stmt);
  const Type type = accessedType(stmt);
  const bool movesInLoop = context_.isWide && anyNode(address, [&](const Expr &node) {
                             return setWide_.contains(node.variable) && node.variable != wideFirst_;
                           });
  const bool isWorthIt = (stmt.marks & (context_.isWide ? kEarly : kForeseen)) != 0;
  const Mailbox *inbox = isWorthIt && !movesInLoop ? openMailbox(stmt) : nullptr;
  if (!inbox) return nullptr;
  const InboxUse use{read(inbox->queue), firstAddress(address, type), rowsOf(*elementStrides(address, type)),
                     (stmt.marks & kForeseen) != 0};
  const ExprPtr taken = read(inbox->tensor);
  emit(targetStatement("$0 = $1.Take($2, $3, $4);", {taken, use.inbox, use.first, use.rows, context_.count}), kCompute);
  ExprPtr lanes = taken;
  if (sizeOf(type) != sizeOf(*laneType(type)))
    emitRule(*rules_.find("unpack", type, type, "bc"), lanes = newTensor(type),
             {taken, constant(Type::I32, 0), constant(Type::I32, 1)}, kDefines);
  if (context_.isWide) {
    inboxUses_.push_back(use);
    return lanes;
  }
  // A copy of so few lanes is cheap, and lets the next block's start at once.
  if (lanes == taken) lanes = tensorOf(taken, newTensor(type));
  emit(targetStatement("$0.Expect($1, $2);", {use.inbox, use.first, context_.count}), kCopyIn);
  emit(targetStatement("$0.Release($1);", {use.inbox, use.rows}), kCompute);
  return lanes;
}

void Vectorizer::fetchAhead(const ExprPtr &goesOn, const ExprPtr &count, Block &body) {
  Block expect;
  Block fetch;
  Block release;
  for (const InboxUse &use : std::exchange(inboxUses_, {})) {
    fetch.push_back(targetStatement("$0.Fetch($1, $2, $3);", {use.inbox, use.first, use.rows, count}));
    if (!use.isForeseen) continue;
    expect.push_back(targetStatement("$0.Expect($1, $2);", {use.inbox, use.first, count}));
    release.push_back(targetStatement("$0.Release($1);", {use.inbox, use.rows}));
  }
  if (!expect.empty()) emit(branch(goesOn, std::move(expect)), kCopyIn);
  if (fetch.empty()) return;
  body.push_back(branch(goesOn, std::move(fetch), std::move(release)));
  body.back().marks = kCompute;
}

bool Vectorizer::storeToOutbox(const Stmt &stmt) {
  const Mailbox *found = openMailbox(stmt);
  if (!found) return false;
  const Mailbox outbox = *found;
  const ExprPtr &address = stmt.operands[0];
  const ExprPtr &value = stmt.operands[1];
  const ExprPtr filled = read(outbox.tensor);
  const bool isDirect = sizeOf(value->type) == sizeOf(*laneType(value->type));
  const ExprPtr lanes = isDirect ? nullptr : tensorOf(value);
  const std::size_t start = out_->size();
  if (isDirect)
    tensorOf(value, filled);
  else
    emitRule(*rules_.find("pack", value->type, value->type, "b"), filled, {lanes, constant(Type::I32, 1)}, 0);
  // The buffer is taken as late as can be, since that waits for its last copy.
  const auto writer =
      std::find_if(out_->begin() + static_cast<std::ptrdiff_t>(start), out_->end(),
                   [&](const Stmt &other) { return variablesRead(Block{other}).contains(outbox.tensor); });
  out_->insert(writer, targetStatement("$0 = $1.Take();", {filled, read(outbox.queue)}))->marks = kCompute;
  emit(targetStatement("$0.Send($1, $2, $3, $4);", {read(outbox.queue), filled, firstAddress(address, value->type),
                                                    rowsOf(*elementStrides(address, value->type)), context_.count}),
       kCompute);
  return true;
}

} // namespace cu2asc::vector
