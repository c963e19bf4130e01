/// The kernel IR: structured statements over scalar variables and byte-addressed memory.
///
/// A kernel starts as the program of one CUDA thread, with every device function inlined. Lowering rewrites it into
/// the program of one AI Core, in the same IR.
#pragma once

#include "common/Diagnostic.h"
#include "translator/ir/Expr.h"

#include <deque>

namespace cu2asc::ir {

enum class Effect : std::uint8_t {
  Barrier, ///< () of the block, or (mask) of a warp. After `expandCollectives`, the only collective but GridBarrier.
  GridBarrier,
  BarrierCount, ///< (predicate): how many of the block's threads gave true.
  Shuffle,      ///< (value, source lane, mask)
  Ballot,       ///< (predicate[, mask]): the active lanes that gave true.
  Match,        ///< (value, mask)
  WarpReduce,   ///< (value, mask), combined by `Stmt::op`.
  Atomic,       ///< (address, value[, expected]); `Stmt::atomic` says which. The target gets the old value.
  Fence,        ///< Device-wide.
  Print,        ///< (index into `Kernel::strings`, arguments...)
  Fail,         ///< (index into `Kernel::strings`): a failed assertion.
};

enum class Atomic : std::uint8_t { Combine, Exchange, CompareAndSwap, Increment, Decrement };

struct Stmt;
using Block = std::vector<Stmt>;

struct Stmt {
  enum class Kind : std::uint8_t {
    Assign,  ///< target = operands[0]
    Store,   ///< *operands[0] = operands[1]
    If,      ///< operands[0] ? body : otherwise
    While,   ///< Repeats body while operands[0].
    Effect,  ///< [target =] effect(operands)
    Labeled, ///< A body that an Exit with the same target leaves. Both are gone after `foldExits`.
    Exit,
    Target, ///< The Ascend C statement in `text`, where $0, $1, ... stand for the operands.
    Repeat, ///< A loop whose Ascend C head is in `text`.
  };

  Kind kind = Kind::Assign;
  const Variable *target = nullptr;
  std::vector<ExprPtr> operands;
  Block body;
  Block otherwise;
  Effect effect = Effect::Barrier;
  Atomic atomic = Atomic::Combine;
  Op op = Op::Add;
  bool isVolatile = false;
  unsigned marks = 0; ///< Bits that a lowering keeps for itself.
  std::string text;
  std::string comment; ///< One or more lines, without the slashes.
  SourcePlace place;

  bool is(Kind other) const { return kind == other; }
  bool is(Effect other) const { return kind == Kind::Effect && effect == other; }
  bool isCollective() const { return kind == Kind::Effect && effect < Effect::Atomic; }
  bool isLoop() const { return kind == Kind::While || kind == Kind::Repeat; }
};

/// A scalar that the launcher passes: a parameter, a field of one, or the address of a device variable.
struct Parameter {
  const Variable *variable = nullptr;
  std::string hostValue; ///< C++ for it in the launcher. Pointers keep their own type; 16- and 64-bit floats are bits.
  bool restricted = false; ///< `__restrict__`, or memory that kernels cannot write.
};

class Kernel {
public:
  std::string name;
  SourcePlace place;
  std::vector<Parameter> parameters;
  Block body;
  std::vector<std::string> strings;                  ///< Formats and messages of Print and Fail.
  std::optional<std::array<unsigned, 3>> usualBlock; ///< The shape of every launch that the program spells.
  bool hasBlockFences = false;                       ///< They are no statements, since only hardware threads need them.

  /// Copies of a kernel share their variables and objects, which live as long as any of them.
  const Variable *add(Variable variable) const { return &arena_->variables.emplace_back(std::move(variable)); }
  const Object *add(Object object) const { return &arena_->objects.emplace_back(std::move(object)); }
  const Variable *temporary(std::string wish, Type type) const {
    return add(Variable{.name = std::move(wish), .type = type, .temporary = true});
  }

  const Parameter *findParameter(const Variable *variable) const {
    for (const Parameter &parameter : parameters)
      if (parameter.variable == variable) return &parameter;
    return nullptr;
  }

private:
  struct Arena {
    std::deque<Variable> variables;
    std::deque<Object> objects;
  };
  std::shared_ptr<Arena> arena_ = std::make_shared<Arena>();
};

} // namespace cu2asc::ir
