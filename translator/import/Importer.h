/// The state of one kernel's import. Each kind of construct has its own source file.
///
/// Importing an expression appends its side effects to the current block and gives a pure IR expression for the rest.
#pragma once

#include "translator/import/ImportKernel.h"
#include "translator/import/Layout.h"
#include "translator/ir/Build.h"

#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtCXX.h>
#include <llvm/ADT/SetVector.h>

namespace cu2asc::import {

using ir::ExprPtr;
using ir::Op;
using ir::Type;

/// What an lvalue names.
struct Place {
  ExprPtr address;
  bool isVolatile = false;
  unsigned bitOffset = 0;
  unsigned bitWidth = 0; ///< 0 unless it is a bit field.
  bool isPacked = false; ///< It may be misaligned, so it is accessed by bytes.
};

class Importer {
public:
  Importer(const KernelSource &source, Diagnostics &diagnostics) : source_(source), diagnostics_(diagnostics) {}

  std::optional<ir::Kernel> run(const clang::FunctionDecl &instance);
  llvm::ArrayRef<const clang::FunctionDecl *> reached() const { return reached_.getArrayRef(); }

private:
  /// Thrown once a diagnostic is out; the statement is dropped and the import goes on, to find the others.
  struct Refused {};

  /// An object whose destructor has yet to run.
  struct Alive {
    ExprPtr address;
    clang::QualType type;
    const ir::Variable *flag = nullptr;
  };

  /// Where a jump goes, and how many of the frame's `locals` outlive it.
  struct Target {
    const ir::Variable *label = nullptr;
    std::size_t locals = 0;
  };

  /// One inlined call.
  struct Frame {
    const clang::FunctionDecl *function = nullptr;
    const Frame *caller = nullptr;
    unsigned depth = 0;
    bool isUsers = true; ///< Not from our headers or the system's, so its places and names mean something.
    ExprPtr self;
    ExprPtr result; ///< Where to put it.
    const ir::Variable *returnLabel = nullptr;
    const ir::Variable *callsAgain = nullptr; ///< Set by a tail call of the function itself.
    Target breakTarget, continueTarget;
    std::vector<Alive> locals, temporaries;
    std::map<const clang::Decl *, ExprPtr> addresses; ///< Of a reference, the address that it is bound to.
    std::map<const clang::LabelDecl *, ir::Block> jumps;
  };

  /// A value, and how many statements came before it.
  struct Held {
    ExprPtr value;
    std::size_t position;
  };

  // ImportKernel.cpp
  [[noreturn]] void refuse(const char *id, clang::SourceLocation where, const std::string &message);
  [[noreturn]] void refuseConstruct(const clang::Stmt *stmt, const std::string &what);
  SourcePlace placeFor(clang::SourceLocation location) const;
  clang::ASTContext &context() const { return frame_->function->getASTContext(); }
  Type typeOf(clang::QualType type, const clang::Stmt *where);
  Type typeOf(const clang::Expr *expr) { return typeOf(expr->getType(), expr); }
  bool isScalar(clang::QualType type) const { return scalarType(type, context()).has_value(); }
  void emit(ir::Stmt stmt);
  ir::Block capture(llvm::function_ref<void()> fill);
  ExprPtr pin(ExprPtr value, const std::string &name = "t");
  Held hold(ExprPtr value) const { return {std::move(value), block_->size()}; }
  /// The value as it was when held, whatever was emitted since. Release in the reverse order of holding.
  ExprPtr release(const Held &held);
  const ir::Variable *label(const char *name) { return kernel_.temporary(name, Type::Bool); }
  void emitLabeled(const ir::Variable *name, ir::Block body);
  void emitExit(const ir::Variable *name);

  // Variables.cpp
  ExprPtr allocate(const std::string &name, clang::QualType type, bool temporary,
                   ir::Storage storage = ir::Storage::Private);
  void bindParameter(const clang::ParmVarDecl &parameter, const std::string &hostName);
  ExprPtr addParameter(ir::Variable variable, ir::Parameter parameter);
  void declare(const clang::VarDecl &variable);
  ExprPtr uploadedTable(const clang::VarDecl &variable);
  ExprPtr addressOf(const clang::ValueDecl &decl, const clang::Expr *use);
  ExprPtr addressOfGlobal(const clang::VarDecl &variable, const clang::Expr *use);

  // Lifetimes.cpp
  bool needsDestruction(clang::QualType type) const;
  void destroy(const ExprPtr &address, clang::QualType type);
  void beginLifetime(std::vector<Alive> &objects, const ExprPtr &address, clang::QualType type);
  void endLifetimes(const std::vector<Alive> &objects, std::size_t kept);
  /// Destroys the objects that `fill` adds.
  void inScope(std::vector<Alive> &objects, llvm::function_ref<void()> fill);
  ExprPtr fullValue(const clang::Expr *expr);
  void leave(const Target &target);

  // Statements.cpp
  void statement(const clang::Stmt *stmt);
  void importStatement(const clang::Stmt *stmt);
  void sequence(llvm::ArrayRef<const clang::Stmt *> statements, clang::SourceLocation before);
  void compound(const clang::CompoundStmt &stmt);
  void importIf(const clang::IfStmt &stmt);
  void importLoop(const clang::Stmt *declaration, const clang::Expr *condition, const clang::Expr *step,
                  std::initializer_list<const clang::Stmt *> body, bool testsFirst);
  void importSwitch(const clang::SwitchStmt &stmt);
  void importReturn(const clang::Expr *result);
  bool isTailCall(const clang::Expr *result) const;

  // Expressions.cpp
  ExprPtr value(const clang::Expr *expr);
  std::vector<ExprPtr> values(llvm::ArrayRef<const clang::Expr *> exprs);
  ExprPtr foldedValue(const clang::Expr *expr);
  ExprPtr castValue(const clang::CastExpr &cast);
  ExprPtr unaryValue(const clang::UnaryOperator &expr);
  ExprPtr binaryValue(const clang::BinaryOperator &expr);
  ExprPtr arithmetic(const clang::BinaryOperator &expr, ExprPtr left, ExprPtr right);
  ExprPtr choose(const ExprPtr &condition, llvm::function_ref<ExprPtr()> ifTrue, llvm::function_ref<ExprPtr()> ifFalse);
  ExprPtr conditionOf(const clang::AbstractConditionalOperator &expr);
  void discard(const clang::Expr *expr);

  // Places.cpp
  Place place(const clang::Expr *expr);
  Place findPlace(const clang::Expr *expr);
  Place fieldPlace(ExprPtr record, const clang::FieldDecl &field);
  ExprPtr baseAddress(const clang::CastExpr &cast, ExprPtr address);
  Place assignment(const clang::BinaryOperator &expr, bool resultIsUsed);
  void increment(const clang::UnaryOperator &expr, const Place &target, ExprPtr old);
  ExprPtr read(const Place &from, Type type);
  void write(const Place &to, ExprPtr value);

  // Initializers.cpp
  void initialize(const Place &target, clang::QualType type, const clang::Expr *init);
  void initializeFromList(const ExprPtr &address, clang::QualType type, llvm::ArrayRef<clang::Expr *> items,
                          const clang::Expr *filler, const clang::FieldDecl *unionField);
  void construct(const ExprPtr &address, clang::QualType type, const clang::CXXConstructExpr &expr);
  void copy(const Place &to, const Place &from, clang::QualType type);
  void zero(const ExprPtr &address, clang::QualType type);
  /// Unrolled if the count is a small constant.
  void forEachIndex(ExprPtr count, llvm::function_ref<void(ExprPtr index)> body);

  // Calls.cpp
  /// Gives a scalar result, or the address that a reference is bound to. An aggregate goes to `destination`.
  ExprPtr call(const clang::CallExpr &expr, ExprPtr destination = nullptr);
  ExprPtr callThroughPointer(const clang::CallExpr &expr, const ExprPtr &destination);
  const clang::FunctionDecl *definitionOf(const clang::FunctionDecl &function) const;
  void inlineCall(const clang::FunctionDecl &definition, ExprPtr self, llvm::ArrayRef<const clang::Expr *> arguments,
                  ExprPtr result, clang::SourceLocation site);
  void bindCaptures(const clang::CXXMethodDecl &callOperator);
  void initializeMembers(const clang::CXXConstructorDecl &constructor);

  // Primitives.cpp: each gives null if it does not know the name.
  ExprPtr primitive(const clang::CallExpr &expr, const clang::FunctionDecl &callee);
  ExprPtr languagePrimitive(const clang::CallExpr &expr, llvm::StringRef name);
  ExprPtr mathPrimitive(const clang::CallExpr &expr, llvm::StringRef name);
  ExprPtr warpPrimitive(const clang::CallExpr &expr, llvm::StringRef name);
  ExprPtr blockPrimitive(const clang::CallExpr &expr, llvm::StringRef name);
  ExprPtr atomicPrimitive(const clang::CallExpr &expr, llvm::StringRef name);
  ExprPtr libraryPrimitive(const clang::CallExpr &expr, llvm::StringRef name);
  std::vector<ExprPtr> argumentsOf(const clang::CallExpr &expr);
  ExprPtr emitForResult(ir::Stmt effect, Type type, const char *name);

  // Printing.cpp
  ExprPtr stringIndex(std::string text);
  void sendText(ExprPtr address);
  ExprPtr print(const clang::CallExpr &expr);
  /// Ends the thread. An empty message makes it a trap.
  void emitFailure(const std::string &what);

  // InlineAssembly.cpp
  void importAssembly(const clang::GCCAsmStmt &stmt);

  const KernelSource &source_;
  Diagnostics &diagnostics_;
  ir::Kernel kernel_;
  bool refused_ = false;
  std::size_t statementCount_ = 0;
  unsigned nesting_ = 0;
  Frame *frame_ = nullptr;
  ir::Block *block_ = nullptr;
  SourcePlace place_; ///< The innermost statement that the user wrote.
  llvm::SetVector<const clang::FunctionDecl *> reached_;
  llvm::SetVector<const clang::FunctionDecl *> pointedTo_; ///< A function's address is its position here, plus one.
  std::map<const clang::Decl *, ExprPtr> shared_;          ///< Dynamic shared memory is under null.
  std::map<std::string, ExprPtr> globals_;
  std::map<const clang::OpaqueValueExpr *, ExprPtr> opaque_;
  ExprPtr arrayIndex_; ///< While copying an array member element by element.
};

/// Looks through parentheses and the nodes that only record how the code was written.
const clang::Expr *stripped(const clang::Expr *expr);

/// Whether compilers elide the copy that returns this local, and a program could tell.
bool isBuiltInPlaceOfResult(const clang::VarDecl &variable);

/// The value of `threadIdx.x` and its kin from the name of a PTX special register; null for any other.
ExprPtr specialRegister(llvm::StringRef name);

} // namespace cu2asc::import
