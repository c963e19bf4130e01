/// Visits and rewrites IR trees.
#pragma once

#include "translator/ir/Kernel.h"

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SetVector.h>

namespace cu2asc::ir {

using VariableSet = llvm::SetVector<const Variable *>;
using ExprTest = llvm::function_ref<bool(const Expr &)>;
using StmtTest = llvm::function_ref<bool(const Stmt &)>;
/// Gives a replacement, or null to keep the node.
using Rewriter = llvm::function_ref<ExprPtr(const ExprPtr &)>;

/// Parents come before their children, and statements in program order.
void forEachNode(const ExprPtr &expr, llvm::function_ref<void(const ExprPtr &)> visit);
void forEachNode(const Stmt &stmt, llvm::function_ref<void(const ExprPtr &)> visit);
void forEachNode(const Block &block, llvm::function_ref<void(const ExprPtr &)> visit);
void forEachStmt(const Stmt &stmt, llvm::function_ref<void(const Stmt &)> visit);
void forEachStmt(const Block &block, llvm::function_ref<void(const Stmt &)> visit);
void editEachStmt(Block &block, llvm::function_ref<void(Stmt &)> edit);

bool anyNode(const ExprPtr &expr, ExprTest test);
bool anyNode(const Block &block, ExprTest test);
bool anyStmt(const Stmt &stmt, StmtTest test);
bool anyStmt(const Block &block, StmtTest test);

/// Rewrites children first, and shows the rewriter the node with its new children.
ExprPtr rewrite(const ExprPtr &expr, Rewriter rewriter);
void rewrite(Block &block, Rewriter rewriter);
/// Asks about a node before its children, and does not look inside a replacement.
ExprPtr replace(const ExprPtr &expr, Rewriter rewriter);
void replace(Block &block, Rewriter rewriter);

/// Replaces each statement, innermost first, by what `expand` gives for it.
void expandEachStmt(Block &block, llvm::function_ref<Block(Stmt)> expand);

bool readsMemory(const ExprPtr &expr);
bool reads(const ExprPtr &expr, const Variable *variable);
/// Whether evaluating it where the program would not could fault.
bool mayFault(const ExprPtr &expr);
/// Whether the statement, or one inside it, does more than set variables.
bool hasSideEffects(const Stmt &stmt);

VariableSet variablesRead(const ExprPtr &expr);
VariableSet variablesRead(const Block &block);
VariableSet variablesAssigned(const Stmt &stmt);
VariableSet variablesAssigned(const Block &block);
llvm::SetVector<const Object *> objectsUsed(const Block &block);

using VariableCounts = llvm::DenseMap<const Variable *, unsigned>;
VariableCounts countReads(const Block &block);
VariableCounts countAssignments(const Block &block);

using Substitution = llvm::DenseMap<const Variable *, ExprPtr>;
ExprPtr substitute(const ExprPtr &expr, const Substitution &values);
/// Renames targets as well as reads.
void rename(Block &block, const llvm::DenseMap<const Variable *, const Variable *> &names);

/// Calls `edit` on every block, innermost first.
void editEachBlock(Block &block, llvm::function_ref<void(Block &)> edit);

std::size_t countNodes(const ExprPtr &expr);
std::size_t countStmts(const Block &block);

} // namespace cu2asc::ir
