/// IR expressions: immutable trees without side effects. Make them with `Build.h`.
#pragma once

#include "translator/ir/Type.h"

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace cu2asc::ir {

struct Variable {
  std::string name; ///< A wish; the emitter makes it unique.
  Type type = Type::I32;
  Type pointee = Type::U8; ///< What a pointer is declared to point at. Accesses carry their own type.
  bool temporary = false;  ///< The user did not declare it, so it may be folded into its use.
  bool lanes = false;      ///< A tensor with one value per lane.
  bool neverNegative = false;
};

enum class Storage : std::uint8_t {
  Private,       ///< One for each thread.
  Shared,        ///< One for each block.
  DynamicShared, ///< One for each block, sized by the launch.
  Exchange,      ///< One for each block, with `size` bytes for each of its threads.
};

/// Memory that the kernel itself declares.
struct Object {
  std::string name;
  Storage storage = Storage::Private;
  std::uint64_t size = 0;
  Type element = Type::U8;
  bool temporary = false;
  /// How to name the scalar at an offset, should it become a variable. Only `name` and `pointee` are set.
  std::map<std::uint64_t, Variable> fields;
};

enum class Builtin : std::uint8_t {
  ThreadIdx,
  ThreadRank, ///< The thread's position in its block, x fastest.
  BlockIdx,
  BlockRank,
  BlockDim,
  GridDim,
  BlockThreads, ///< The product of the block's dimensions.
};

enum class Op : std::uint8_t {
  Constant,
  Variable,
  Builtin,
  AddressOf,
  Load,
  Offset,  ///< operands[0] plus operands[1] times `bits` bytes.
  Retype,  ///< The same address, spelled as a pointer to the Type in `bits`.
  Convert, ///< By value, with CUDA's meaning.
  Bitcast,
  Select, ///< Evaluates only the operand that it picks.
  Call,   ///< Of the device function `text` in `rules/device/`.
  Target, ///< The Ascend C in `text`, where $0, $1, ... stand for the operands.
  Neg,
  Abs,
  Not,
  Add,
  Sub,
  Mul,
  Div,
  Rem,
  Min,
  Max,
  And, ///< On Bool, evaluates its second operand only if needed; so does Or.
  Or,
  Xor,
  Shl, ///< Amounts past the width are clamped, as on a GPU.
  Shr,
  Lt,
  Le,
  Gt,
  Ge,
  Eq,
  Ne,
};

constexpr bool isComparison(Op op) { return op >= Op::Lt; }

/// The name that IR dumps and `rules/vector/` use.
std::string_view nameOf(Op op);

struct Expr;
using ExprPtr = std::shared_ptr<const Expr>;

struct Expr {
  Op op = Op::Constant;
  Type type = Type::I32;
  std::vector<ExprPtr> operands;
  /// A constant (integers are extended to 64 bits by their sign), an Offset's scale, or a builtin's dimension.
  std::uint64_t bits = 0;
  Builtin builtin = Builtin::ThreadIdx;
  bool isVolatile = false;
  const Variable *variable = nullptr;
  const Object *object = nullptr;
  std::string text;

  bool isConstant() const { return op == Op::Constant; }
  bool is(std::int64_t value) const { return isConstant() && !isFloat(type) && integer() == value; }
  std::int64_t integer() const { return static_cast<std::int64_t>(bits); }
};

/// The object and the offset into it, if the address is just that.
std::optional<std::pair<const Object *, std::int64_t>> fixedAddress(const ExprPtr &address);

/// What the address is an offset from.
const ExprPtr &rootOf(const ExprPtr &address);

/// Whether the two are written the same way.
bool equal(const ExprPtr &a, const ExprPtr &b);

} // namespace cu2asc::ir
