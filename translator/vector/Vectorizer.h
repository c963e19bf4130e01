/// Rewrites one lane's program as instructions on tensors, around the scalar code for what is uniform.
#pragma once

#include "translator/target/VectorRules.h"
#include "translator/vector/Tiles.h"

namespace cu2asc::vector {

/// Whether the expression is a tensor, or a view of one from some lane on.
bool isTensor(const ir::ExprPtr &expr);

/// Its parts are in the files that the comments below name.
class Vectorizer {
public:
  struct Input {
    const ir::Kernel &kernel;
    const VectorRules &rules;
    LaneSpace lanes;
    ir::ExprPtr count; ///< Of the lanes in a tile or block.
    std::vector<Transfer> transfers;
    bool rootsAreApart = false;
    bool inLockStep = false;
    bool onOneCore = false;
  };

  Vectorizer(Input input, Resources &resources, Diagnostics &diagnostics);

  ir::Block run() { return lower(kernel_.body); }
  /// Only the copies of the transfers, and the scalar code round them.
  ir::Block runCopies() { return lowerCopies(kernel_.body); }
  bool hasLaneLoops() const { return hasLaneLoops_; }
  const std::vector<ir::ExprPtr> &guards() const { return guards_; }

private:
  using ExprPtr = ir::ExprPtr;
  using Stmt = ir::Stmt;
  using Block = ir::Block;
  using Type = ir::Type;

  /// The lanes that run a statement: the first `count`, less those that `mask` leaves out.
  struct Context {
    LaneSpace lanes;
    ExprPtr count;
    ExprPtr mask;
    bool isNarrowed = false;
    unsigned id = 0;
    std::vector<std::pair<ExprPtr, ExprPtr>> computed; ///< Expressions, and the tensors that hold them.
    bool isWide = false;
    bool isOneLane = false;
  };

  /// A load that goes through an inbox.
  struct InboxUse {
    ExprPtr inbox;
    ExprPtr first;
    ExprPtr rows;
    bool isForeseen;
  };

  /// A load in a loop that reads many trips ahead.
  struct PanelUse {
    const ir::Variable *panel;
    ExprPtr step;
    ExprPtr tripsLeft;
  };

  // Control.cpp
  Block lower(const Block &block);
  Block lowerIn(Context context, const Block &block);
  Block capture(llvm::function_ref<void()> work);
  void lowerStatement(const Block &block, std::size_t index);
  void lowerBranch(const Stmt &stmt);
  void lowerMasked(const ExprPtr &mask, const Block &arm);
  void lowerDivergentLoop(const Stmt &loop);
  void lowerWideLoop(const Stmt &loop);
  void lowerSlices(const Stmt &slices);
  void assign(const ir::Variable *variable, const ExprPtr &value);
  ExprPtr prefixLength(ExprPtr condition, const ExprPtr &count) const;
  ExprPtr within(const ExprPtr &mask);
  ExprPtr anyLane(const ExprPtr &mask);
  Context narrowedTo(const ExprPtr &count);
  void forget(const ir::VariableSet &changed);

  // Values.cpp
  bool varies(const ExprPtr &expr) const { return isTensor(expr) || shapes_.varies(expr); }
  ExprPtr newTensor(Type type);
  ExprPtr operandOf(const ExprPtr &expr) { return varies(expr) ? tensorOf(expr) : expr; }
  /// The result is in `dst`, if there is one.
  ExprPtr tensorOf(const ExprPtr &expr, const ExprPtr &dst = nullptr);
  ExprPtr compute(const ExprPtr &expr, const ExprPtr &dst);
  ExprPtr ramp(const ExprPtr &expr, const Strides &strides, const ExprPtr &dst);
  /// Null, with nothing emitted, if no rule does it.
  ExprPtr instruction(std::string_view op, Type type, Type result, std::vector<ExprPtr> operands, const ExprPtr &dst);
  void emitRule(const VectorRule &rule, const ExprPtr &dst, const std::vector<ExprPtr> &operands, unsigned marks);
  /// `function(arguments..., [mask,] scratch, count)` from a support header.
  void emitHelper(const char *header, const std::string &function, std::vector<ExprPtr> arguments, bool isMasked,
                  unsigned marks = 0);
  ExprPtr helperCall(const char *header, Type type, const std::string &function, std::vector<ExprPtr> arguments,
                     bool isMasked);
  /// Gives the name of the `cu2asc::Scratch` for the current lanes.
  std::string useScratch(unsigned tensors, bool laneNumbers);
  void emit(Stmt stmt, unsigned marks = 0);
  ExprPtr rowsOf(const Strides &strides) const;
  std::optional<Strides> elementStrides(const ExprPtr &address, Type type) const;

  // LaneLoops.cpp
  /// The expression for the lane that a lane loop is at. Emits the tensors that it reads.
  ExprPtr inOneLane(const ExprPtr &expr);
  ExprPtr operandsInOneLane(const ExprPtr &expr);
  static Stmt setLane(const ExprPtr &tensor, const ExprPtr &value);
  void emitLaneLoop(Block body, const std::string &what);
  ExprPtr computeByLanes(const ExprPtr &scalar, const std::string &what);

  // GlobalAccesses.cpp
  ExprPtr loadGlobal(const Stmt &stmt);
  ExprPtr loadQueued(const Stmt &stmt, const Transfer &transfer, std::size_t index);
  ExprPtr gatherGlobal(const ExprPtr &address, Type type);
  void storeGlobal(const Stmt &stmt);
  void requireOutOfPlace(const Access &load);
  bool takesRowQueues(const Strides &strides, Type type);
  bool isAloneOnItsRoot(const Stmt &store) const;
  void storeQueued(const Stmt &stmt, const Transfer &transfer, std::size_t index);
  void updateGlobal(const Stmt &atomic);
  void updateInPlace(const Stmt &atomic);
  void emitTransfer(const Transfer &transfer, std::size_t index);
  void throughGlobalMemory(const Stmt &stmt, llvm::function_ref<void()> work);
  void startPanels(const Block &block, std::size_t loopIndex);
  ExprPtr firstAddress(const ExprPtr &address, Type type);
  ExprPtr foldedOperand(const Stmt &atomic);
  std::pair<const Transfer *, std::size_t> transferOf(const Stmt &stmt) const;

  // BlockAccesses.cpp
  ExprPtr loadShared(const Stmt &stmt);
  void storeShared(const Stmt &stmt);
  void updateShared(const Stmt &atomic);
  ExprPtr shuffle(const Stmt &stmt);
  ExprPtr ballot(const Stmt &stmt);

  // Folds.cpp. Those that give a bool emit nothing unless it is true.
  ExprPtr foldWarps(const Stmt &stmt);
  bool foldTrips(const Stmt &slices);
  void foldPacks(const ExprPtr &totals, ExprPtr terms, unsigned fields);
  bool mergeShared(const Block &block, std::size_t index);
  bool addToShared(const Block &block, std::size_t index);
  bool foldToBestTrip(const Stmt &slices);
  bool storeFromLeaders(const Stmt &branch);

  // TallLoops.cpp
  void lowerTallLoop(const Stmt &loop);
  /// A uniform test that every lane of a 2-D block passes the branch; null where that is not worth a second version.
  ExprPtr testOfCorners(const Stmt &branch) const;

  // StageThreads.cpp
  Block lowerCopies(const Block &block);

  // Mailboxes.cpp
  const Mailbox *openMailbox(const Stmt &stmt);
  ExprPtr loadFromInbox(const Stmt &stmt);
  bool storeToOutbox(const Stmt &stmt);
  /// Ends a wide loop's body by fetching for the next pass through it, which has `count` lanes.
  void fetchAhead(const ExprPtr &goesOn, const ExprPtr &count, Block &body);

  const ir::Kernel &kernel_;
  const VectorRules &rules_;
  const std::vector<Transfer> transfers_;
  const Aliasing aliasing_;
  const Shapes shapes_;
  const ir::VariableCounts assignments_;
  Resources &resources_;
  Diagnostics &diagnostics_;
  const bool inLockStep_;
  const bool onOneCore_;
  const bool hasRows_; ///< Then there are no windows or mailboxes.

  Context context_;
  unsigned contexts_ = 0;
  Block *out_ = nullptr;
  SourcePlace place_;
  ir::Substitution tensors_;
  ExprPtr wideStep_;
  const ir::Variable *wideFirst_ = nullptr; ///< The counter of the wide loop.
  std::vector<InboxUse> inboxUses_;         ///< In the wide loop.
  ir::VariableSet setWide_;                 ///< In a wide loop, the variables that have a row for each trip.
  ir::Substitution perThread_;              ///< In a wide loop, the tensors that were repeated for it.
  llvm::DenseMap<const ir::Variable *, unsigned> homes_; ///< The context of each variable's first assignment.
  llvm::DenseMap<const Stmt *, PanelUse> panels_;
  std::vector<ExprPtr> guards_;
  bool hasLaneLoops_ = false;
};

/// The C++ name of the type that memory holding these values is moved as.
std::string memoryTypeName(ir::Type type);

} // namespace cu2asc::vector
