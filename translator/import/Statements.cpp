// Control flow. Every jump becomes an Exit from a Labeled block.
#include "translator/import/Importer.h"
#include "translator/ir/Walk.h"

#include <clang/Basic/SourceManager.h>
#include <llvm/Support/SaveAndRestore.h>

namespace cu2asc::import {
namespace {

struct Comments {
  std::string trailing; ///< On the line of the statement before.
  std::string leading;
};

/// The comments between two statements.
Comments commentsBetween(const clang::SourceManager &sources, clang::SourceLocation from, clang::SourceLocation to) {
  if (from.isInvalid() || to.isInvalid()) return {};
  const auto [file, begin] = sources.getDecomposedLoc(sources.getExpansionRange(from).getEnd());
  const auto [otherFile, end] = sources.getDecomposedExpansionLoc(to);
  if (file != otherFile || begin >= end) return {};
  llvm::StringRef text = sources.getBufferData(file).slice(begin, end);
  if (text.starts_with("\"") || text.starts_with("'")) return {};
  Comments comments;
  bool onFirstLine = true;
  while (!text.empty()) {
    if (text.starts_with("#if") || text.starts_with("#el")) break; // What follows may describe inactive code.
    if (!text.starts_with("//") && !text.starts_with("/*")) {
      onFirstLine = onFirstLine && text.front() != '\n';
      text = text.drop_front();
      continue;
    }
    const llvm::StringRef body = text.drop_front(2).split(text[1] == '/' ? "\n" : "*/").first;
    text = text.substr(body.size() + (text[1] == '/' ? 2 : 4));
    for (const llvm::StringRef line : llvm::split(body, '\n'))
      if (const llvm::StringRef words = line.ltrim(" \t*/").rtrim(" \t\r\\*"); !words.empty() && !words.contains('\r'))
        (onFirstLine ? comments.trailing : comments.leading) += words.str() + "\n";
  }
  return comments;
}

bool jumpsTo(const clang::Stmt *stmt, const clang::LabelDecl *label) {
  if (const auto *jump = llvm::dyn_cast_or_null<clang::GotoStmt>(stmt)) return jump->getLabel() == label;
  return stmt && llvm::any_of(stmt->children(), [&](const clang::Stmt *child) { return jumpsTo(child, label); });
}

bool takesLocalAddress(const clang::Stmt *stmt) {
  using namespace clang;
  if (!stmt) return false;
  if (const auto *load = dyn_cast<ImplicitCastExpr>(stmt);
      load && load->getCastKind() == CK_LValueToRValue && isa<DeclRefExpr>(load->getSubExpr()->IgnoreParens()))
    return false;
  if (const auto *name = dyn_cast<DeclRefExpr>(stmt))
    return isa<VarDecl>(name->getDecl()) && cast<VarDecl>(name->getDecl())->hasLocalStorage();
  return isa<MaterializeTemporaryExpr>(stmt) || llvm::any_of(stmt->children(), takesLocalAddress);
}

bool isElidedCopy(const clang::Expr *result) {
  const auto *copy = llvm::dyn_cast<clang::CXXConstructExpr>(result->IgnoreImplicit());
  const auto *name = copy && copy->getNumArgs() > 0
                         ? llvm::dyn_cast<clang::DeclRefExpr>(copy->getArg(0)->IgnoreParenImpCasts())
                         : nullptr;
  const auto *variable = name ? llvm::dyn_cast<clang::VarDecl>(name->getDecl()) : nullptr;
  return variable && isBuiltInPlaceOfResult(*variable);
}

/// The statements from one label, or run of cases, to the next.
template <typename Marker> struct Segment {
  const Marker *marker = nullptr;
  std::vector<const clang::Stmt *> statements;
};

template <typename Marker, typename Range> std::vector<Segment<Marker>> splitAt(const Range &statements) {
  std::vector<Segment<Marker>> segments(1);
  for (const clang::Stmt *stmt : statements) {
    while (const auto *marker = llvm::dyn_cast<Marker>(stmt)) {
      segments.push_back({marker});
      stmt = marker->getSubStmt();
    }
    segments.back().statements.push_back(stmt);
  }
  return segments;
}

} // namespace

void Importer::statement(const clang::Stmt *stmt) {
  if (!stmt) return;
  const llvm::SaveAndRestore at(place_, placeFor(stmt->getBeginLoc()));
  try {
    if (llvm::isa<clang::DeclStmt>(stmt))
      importStatement(stmt);
    else
      inScope(frame_->locals, [&] { importStatement(stmt); });
  } catch (const Refused &) {
    // Already reported.
  }
}

void Importer::importStatement(const clang::Stmt *stmt) {
  using namespace clang;
  if (const auto *expr = dyn_cast<Expr>(stmt)) return inScope(frame_->temporaries, [&] { discard(expr); });
  switch (stmt->getStmtClass()) {
  case Stmt::NullStmtClass: return;
  case Stmt::CompoundStmtClass: return compound(*cast<CompoundStmt>(stmt));
  case Stmt::AttributedStmtClass: return statement(cast<AttributedStmt>(stmt)->getSubStmt());
  case Stmt::LabelStmtClass: return statement(cast<LabelStmt>(stmt)->getSubStmt());
  case Stmt::IfStmtClass: return importIf(*cast<IfStmt>(stmt));
  case Stmt::SwitchStmtClass: return importSwitch(*cast<SwitchStmt>(stmt));
  case Stmt::ReturnStmtClass: return importReturn(cast<ReturnStmt>(stmt)->getRetValue());
  case Stmt::BreakStmtClass: return leave(frame_->breakTarget);
  case Stmt::ContinueStmtClass: return leave(frame_->continueTarget);
  case Stmt::GCCAsmStmtClass: return importAssembly(*cast<GCCAsmStmt>(stmt));
  case Stmt::DeclStmtClass:
    for (const Decl *decl : cast<DeclStmt>(stmt)->decls())
      if (const auto *variable = dyn_cast<VarDecl>(decl)) inScope(frame_->temporaries, [&] { declare(*variable); });
    return;
  case Stmt::WhileStmtClass: {
    const auto *loop = cast<WhileStmt>(stmt);
    return importLoop(loop->getConditionVariableDeclStmt(), loop->getCond(), nullptr, {loop->getBody()}, true);
  }
  case Stmt::DoStmtClass: {
    const auto *loop = cast<DoStmt>(stmt);
    return importLoop(nullptr, loop->getCond(), nullptr, {loop->getBody()}, false);
  }
  case Stmt::ForStmtClass: {
    const auto *loop = cast<ForStmt>(stmt);
    statement(loop->getInit());
    return importLoop(loop->getConditionVariableDeclStmt(), loop->getCond(), loop->getInc(), {loop->getBody()}, true);
  }
  case Stmt::CXXForRangeStmtClass: {
    const auto *loop = cast<CXXForRangeStmt>(stmt);
    statement(loop->getInit());
    for (const Stmt *part : {loop->getRangeStmt(), loop->getBeginStmt(), loop->getEndStmt()}) statement(part);
    return importLoop(nullptr, loop->getCond(), loop->getInc(), {loop->getLoopVarStmt(), loop->getBody()}, true);
  }
  case Stmt::GotoStmtClass: {
    const auto jump = frame_->jumps.find(cast<GotoStmt>(stmt)->getLabel());
    if (jump == frame_->jumps.end()) refuseConstruct(stmt, "a goto into a nested block");
    if (!frame_->locals.empty()) refuseConstruct(stmt, "a goto where an object with a destructor is alive");
    for (const ir::Stmt &step : jump->second) emit(step);
    return;
  }
  case Stmt::CaseStmtClass:
  case Stmt::DefaultStmtClass: refuseConstruct(stmt, "a case label inside a nested block");
  default: refuseConstruct(stmt, std::string("this statement (") + stmt->getStmtClassName() + ")");
  }
}

void Importer::sequence(llvm::ArrayRef<const clang::Stmt *> statements, clang::SourceLocation before) {
  const clang::SourceManager &sources = context().getSourceManager();
  std::size_t previous = block_->size();
  for (const clang::Stmt *stmt : statements) {
    const Comments comments = frame_->isUsers ? commentsBetween(sources, before, stmt->getBeginLoc()) : Comments{};
    const std::size_t first = block_->size();
    statement(stmt);
    if (previous < block_->size()) (*block_)[previous].comment += comments.trailing;
    if (first < block_->size()) (*block_)[first].comment.insert(0, comments.leading);
    previous = first;
    before = stmt->getEndLoc();
  }
}

/// A forward goto leaves a block that ends at its label. A backward one restarts the whole and then jumps forward.
void Importer::compound(const clang::CompoundStmt &stmt) {
  const auto segments = splitAt<clang::LabelStmt>(stmt.body());
  if (segments.size() == 1) return sequence(segments[0].statements, stmt.getLBracLoc());
  const ir::Variable *entry = kernel_.temporary("entry", Type::I32);
  const ir::Variable *restart = label("restart");
  const auto exitFrom = [](const ir::Variable *name) { return ir::Stmt{.kind = ir::Stmt::Kind::Exit, .target = name}; };
  std::vector<const ir::Variable *> skips(segments.size());
  ir::Block body;
  for (std::size_t i = 1; i < segments.size(); ++i) {
    const clang::LabelDecl *target = segments[i].marker->getDecl();
    skips[i] = kernel_.temporary("to_" + target->getNameAsString(), Type::Bool);
    frame_->jumps[target] = {exitFrom(skips[i])};
    const auto jumpsBack = [&](const auto &segment) {
      return llvm::any_of(segment.statements, [&](const clang::Stmt *later) { return jumpsTo(later, target); });
    };
    if (llvm::any_of(llvm::drop_begin(segments, i), jumpsBack))
      body.push_back(ir::branch(ir::binary(Op::Eq, ir::read(entry), i), {exitFrom(skips[i])}));
  }
  const bool loops = !body.empty();
  for (const auto [i, segment] : llvm::enumerate(segments)) {
    if (i > 0) {
      body = capture([&, i = i] { emitLabeled(skips[i], std::move(body)); });
      frame_->jumps[segment.marker->getDecl()] = {ir::assign(entry, ir::constant(Type::I32, i)), exitFrom(restart)};
    }
    const llvm::SaveAndRestore inside(block_, &body);
    sequence(segment.statements, i == 0 ? stmt.getLBracLoc() : segment.marker->getIdentLoc());
  }
  for (const auto &segment : llvm::drop_begin(segments)) frame_->jumps.erase(segment.marker->getDecl());
  if (!loops) return ir::append(*block_, std::move(body));
  body.push_back(ir::assign(entry, ir::constant(Type::I32, -1)));
  emit(ir::assign(entry, ir::constant(Type::I32, 0)));
  emit(ir::loop(ir::binary(Op::Ge, ir::read(entry), 0), capture([&] { emitLabeled(restart, std::move(body)); })));
}

void Importer::importIf(const clang::IfStmt &stmt) {
  statement(stmt.getInit());
  statement(stmt.getConditionVariableDeclStmt());
  if (stmt.isConsteval()) return statement(stmt.isNegatedConsteval() ? stmt.getThen() : stmt.getElse());
  const ExprPtr condition = fullValue(stmt.getCond());
  if (condition->isConstant()) return statement(condition->is(0) ? stmt.getElse() : stmt.getThen());
  ir::Block body = capture([&] { statement(stmt.getThen()); });
  emit(ir::branch(condition, std::move(body), capture([&] { statement(stmt.getElse()); })));
}

void Importer::importLoop(const clang::Stmt *declaration, const clang::Expr *condition, const clang::Expr *step,
                          std::initializer_list<const clang::Stmt *> body, bool testsFirst) {
  const std::size_t outside = frame_->locals.size();
  ExprPtr test = ir::boolean(true);
  // What the condition needs runs before the loop and again after each trip.
  const ir::Block preparation = capture([&] {
    statement(declaration);
    if (condition) test = fullValue(condition);
  });
  const llvm::SaveAndRestore breaking(frame_->breakTarget, {label("done"), frame_->locals.size()});
  const llvm::SaveAndRestore continuing(frame_->continueTarget, {label("skip"), frame_->locals.size()});
  ir::Block trip = capture([&] {
    const auto importBody = [&] {
      for (const clang::Stmt *part : body) statement(part);
    };
    emitLabeled(frame_->continueTarget.label, capture([&] { inScope(frame_->locals, importBody); }));
    statement(step);
    endLifetimes(frame_->locals, outside);
    ir::append(*block_, preparation);
  });
  emitLabeled(frame_->breakTarget.label, capture([&] {
                if (testsFirst) {
                  ir::append(*block_, preparation);
                  return emit(ir::loop(test, std::move(trip)));
                }
                if (test->is(0)) return ir::append(*block_, std::move(trip));
                const ir::Variable *again = label("again");
                trip.push_back(ir::assign(again, test));
                emit(ir::assign(again, ir::boolean(true)));
                emit(ir::loop(ir::read(again), std::move(trip)));
              }));
}

/// Each run of statements is guarded by its cases, and by those that fall through into it.
void Importer::importSwitch(const clang::SwitchStmt &stmt) {
  statement(stmt.getInit());
  statement(stmt.getConditionVariableDeclStmt());
  const ExprPtr selector = pin(fullValue(stmt.getCond()), "selector");
  const auto *braced = llvm::dyn_cast<clang::CompoundStmt>(stmt.getBody());
  const auto segments =
      braced ? splitAt<clang::SwitchCase>(braced->body()) : splitAt<clang::SwitchCase>(std::vector{stmt.getBody()});
  const auto matches = [&](const clang::CaseStmt &option) {
    const ExprPtr low = ir::convert(selector->type, value(option.getLHS()));
    if (!option.getRHS()) return ir::binary(Op::Eq, selector, low);
    const ExprPtr high = ir::convert(selector->type, value(option.getRHS()));
    return ir::binary(Op::And, ir::binary(Op::Ge, selector, low), ir::binary(Op::Le, selector, high));
  };
  const llvm::SaveAndRestore breaking(frame_->breakTarget, {label("done"), frame_->locals.size()});
  ir::Block body;
  ExprPtr runs = ir::boolean(false);
  for (const auto [i, segment] : llvm::enumerate(segments)) {
    if (const auto *option = llvm::dyn_cast_or_null<clang::CaseStmt>(segment.marker)) {
      runs = ir::binary(Op::Or, runs, matches(*option));
    } else if (segment.marker) { // Earlier cases have left or fall through, so only later ones stay out of `default`.
      runs = ir::boolean(true);
      for (const auto &later : llvm::drop_begin(segments, i + 1))
        runs = ir::binary(Op::And, runs, ir::negation(matches(*llvm::cast<clang::CaseStmt>(later.marker))));
    }
    if (segment.statements.empty()) continue;
    ir::Block arm = capture([&, &segment = segment] { sequence(segment.statements, {}); });
    const bool leaves = !arm.empty() && arm.back().is(ir::Stmt::Kind::Exit);
    ir::append(body, capture([&] { emit(ir::branch(runs, std::move(arm))); }));
    if (leaves) runs = ir::boolean(false);
  }
  emitLabeled(frame_->breakTarget.label, std::move(body));
}

/// The next call reuses this one's variables, so nothing that it is given may point at them.
bool Importer::isTailCall(const clang::Expr *result) const {
  using namespace clang;
  result = stripped(result);
  if (const auto *conditional = dyn_cast<ConditionalOperator>(result))
    return isTailCall(conditional->getTrueExpr()) || isTailCall(conditional->getFalseExpr());
  const auto *called = dyn_cast<CallExpr>(result);
  if (!called || called->getStmtClass() != Stmt::CallExprClass || !called->getDirectCallee() || !frame_->caller ||
      definitionOf(*called->getDirectCallee()) != frame_->function || !frame_->locals.empty())
    return false;
  return llvm::all_of(frame_->function->parameters(), [&](const ParmVarDecl *parameter) {
    return parameter->getType()->isArithmeticType() ||
           (parameter->getType()->isPointerType() && !takesLocalAddress(frame_->function->getBody()));
  });
}

void Importer::importReturn(const clang::Expr *result) {
  using namespace clang;
  const QualType type = frame_->function->getReturnType();
  const bool repeats = result && isTailCall(result);
  if (const auto *conditional = repeats ? dyn_cast<ConditionalOperator>(stripped(result)) : nullptr) {
    const ExprPtr condition = fullValue(conditional->getCond());
    ir::Block body = capture([&] { importReturn(conditional->getTrueExpr()); });
    return emit(ir::branch(condition, std::move(body), capture([&] { importReturn(conditional->getFalseExpr()); })));
  }
  inScope(frame_->temporaries, [&] {
    if (repeats) {
      std::vector<ExprPtr> arguments = argumentsOf(*cast<CallExpr>(stripped(result)));
      for (ExprPtr &argument : arguments) argument = pin(argument);
      for (const auto [parameter, argument] : llvm::zip(frame_->function->parameters(), arguments))
        write({frame_->addresses.at(parameter)}, argument);
      if (!frame_->callsAgain) frame_->callsAgain = label("again");
      emit(ir::assign(frame_->callsAgain, ir::boolean(true)));
    } else if (result && !isElidedCopy(result)) {
      type->isVoidType() ? discard(result) : initialize({frame_->result}, type, result);
    }
  });
  leave({frame_->returnLabel});
}

} // namespace cu2asc::import
