/// Makes IR nodes. Expressions are simplified as they are made, and only in ways that keep every result bit.
#pragma once

#include "translator/ir/Kernel.h"

namespace cu2asc::ir {

/// An integer, Bool or null pointer from its value, or a float from its bits.
ExprPtr constant(Type type, std::uint64_t bits);
ExprPtr boolean(bool value);
ExprPtr read(const Variable *variable);
ExprPtr builtin(Builtin which, unsigned dimension);
ExprPtr addressOf(const Object *object);
ExprPtr load(Type type, ExprPtr address, bool isVolatile = false);
ExprPtr offset(ExprPtr address, ExprPtr index, std::uint64_t scale);
ExprPtr offset(ExprPtr address, std::int64_t bytes);
ExprPtr pointerTo(Type pointee, ExprPtr address);
ExprPtr convert(Type type, ExprPtr value);
ExprPtr bitcast(Type type, ExprPtr value);
ExprPtr select(ExprPtr condition, ExprPtr ifTrue, ExprPtr ifFalse);
ExprPtr call(Type type, std::string function, std::vector<ExprPtr> arguments);
ExprPtr targetValue(Type type, std::string text, std::vector<ExprPtr> operands = {});
ExprPtr unary(Op op, ExprPtr value);
ExprPtr binary(Op op, ExprPtr left, ExprPtr right);
/// With a constant of the left operand's type on the right.
ExprPtr binary(Op op, ExprPtr left, std::int64_t right);
ExprPtr negation(ExprPtr condition);

/// The same operation on other operands.
ExprPtr rebuild(const ExprPtr &original, std::vector<ExprPtr> operands);

/// The thread's position in its block, counted as warps count it.
ExprPtr threadRank();

Stmt assign(const Variable *target, ExprPtr value);
Stmt store(ExprPtr address, ExprPtr value);
Stmt branch(ExprPtr condition, Block body, Block otherwise = {});
Stmt loop(ExprPtr condition, Block body);
Stmt effect(Effect which, std::vector<ExprPtr> operands = {}, const Variable *target = nullptr);
Stmt targetStatement(std::string text, std::vector<ExprPtr> operands = {});
Stmt repeat(std::string head, Block body, std::vector<ExprPtr> operands = {});

/// A block of one statement, without the copy that a braced list would make.
Block only(Stmt stmt);
void append(Block &to, Block more);

/// Puts `replacement` where `original` stood: it takes over the comment, and the place where it has none.
void appendInPlaceOf(Block &to, Block replacement, const Stmt &original);

} // namespace cu2asc::ir
