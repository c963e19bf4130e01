// Device printf, and the failures that end a thread.
#include "translator/import/Importer.h"

#include <filesystem>

namespace cu2asc::import {
namespace {

using namespace clang;

/// A string that only the device knows is sent ahead of its call, a letter at a time. `print_format.h` has these too.
constexpr std::int64_t kSentText = -1;
constexpr std::int64_t kLetter = -2;

const StringLiteral *literalIn(const Expr *expr, const ASTContext &context) {
  expr = expr->IgnoreParenImpCasts();
  if (const auto *name = dyn_cast<DeclRefExpr>(expr))
    if (const auto *variable = dyn_cast<VarDecl>(name->getDecl());
        variable && variable->getType().isConstant(context) && !isa<ParmVarDecl>(variable) &&
        variable->getAnyInitializer())
      expr = variable->getAnyInitializer()->IgnoreParenImpCasts();
  if (const auto *name = dyn_cast<PredefinedExpr>(expr)) expr = name->getFunctionName();
  const auto *literal = dyn_cast<StringLiteral>(expr);
  return literal && literal->getCharByteWidth() == 1 ? literal : nullptr;
}

/// One letter for each argument that the format takes.
std::string conversionsIn(llvm::StringRef format) {
  std::string letters;
  while (!(format = format.split('%').second).empty()) {
    const llvm::StringRef rest = format.ltrim("-+ #.*0123456789hlLzjt");
    letters.append(format.drop_back(rest.size()).count('*'), 'd');
    if (!rest.empty() && rest.front() != '%') letters += rest.front();
    format = rest.substr(1);
  }
  return letters;
}

} // namespace

ExprPtr Importer::stringIndex(std::string text) {
  const auto position = llvm::find(kernel_.strings, text) - kernel_.strings.begin();
  if (position == std::ssize(kernel_.strings)) kernel_.strings.push_back(std::move(text));
  return ir::constant(Type::I32, position);
}

void Importer::sendText(ExprPtr address) {
  const ir::Variable *cursor = kernel_.temporary("text", Type::Pointer);
  const ir::Variable *letter = kernel_.temporary("letter", Type::U8);
  emit(ir::assign(cursor, std::move(address)));
  emit(ir::assign(letter, ir::constant(Type::U8, 1)));
  emit(ir::loop(ir::convert(Type::Bool, ir::read(letter)), capture([&] {
                  emit(ir::assign(letter, ir::load(Type::U8, ir::read(cursor))));
                  emit(ir::effect(ir::Effect::Print, {ir::constant(Type::I32, kLetter), ir::read(letter)}));
                  emit(ir::assign(cursor, ir::offset(ir::read(cursor), 1)));
                })));
}

ExprPtr Importer::print(const CallExpr &expr) {
  const StringLiteral *format = literalIn(expr.getArg(0), context());
  const std::string conversions = format ? "s" + conversionsIn(format->getString()) : "";
  std::vector<ExprPtr> operands;
  std::vector<ExprPtr> texts;
  for (const Expr *argument : expr.arguments()) {
    const QualType pointee = argument->getType()->getPointeeType();
    const bool isText =
        !pointee.isNull() &&
        (format ? llvm::StringRef(conversions).substr(operands.size()).starts_with("s") : pointee->isCharType());
    const StringLiteral *literal = isText ? literalIn(argument, context()) : nullptr;
    ExprPtr operand = literal ? stringIndex(literal->getString().str()) : value(argument);
    if (isText && !literal) texts.push_back(pin(std::exchange(operand, ir::constant(Type::I32, kSentText))));
    if (operand->op == Op::Convert && operand->type == Type::F64 && operand->operands[0]->type == Type::F32)
      operand = operand->operands[0];
    operands.push_back(pin(operand->type == Type::Pointer ? ir::convert(Type::U64, operand) : operand));
  }
  for (const ExprPtr &text : texts) sendText(text);
  emit(ir::effect(ir::Effect::Print, std::move(operands)));
  return ir::constant(Type::I32, expr.getNumArgs() - 1);
}

void Importer::emitFailure(const std::string &what) {
  const std::string file = std::filesystem::path(place_.file).filename().string();
  const std::string message = what.empty() ? "" : file + ":" + std::to_string(place_.line) + ": " + what;
  emit(ir::effect(ir::Effect::Fail, {stringIndex(message)}));
  const Frame *kernel = frame_;
  while (kernel->caller) kernel = kernel->caller;
  emitExit(kernel->returnLabel);
}

} // namespace cu2asc::import
