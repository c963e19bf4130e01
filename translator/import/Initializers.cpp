// Giving memory its first value, and copying aggregates one scalar at a time.
#include "translator/import/Importer.h"

#include <clang/AST/RecordLayout.h>
#include <llvm/Support/SaveAndRestore.h>

namespace cu2asc::import {
namespace {

using namespace clang;

/// Larger values are copied by a loop.
constexpr std::size_t kMaxUnrolledLeaves = 32;

} // namespace

void Importer::initialize(const Place &target, QualType type, const Expr *init) {
  init = stripped(init);
  if (isa<NoInitExpr>(init)) return;
  if (const auto *member = dyn_cast<CXXDefaultInitExpr>(init)) return initialize(target, type, member->getExpr());
  if (type->isReferenceType()) return write(target, place(init).address);
  if (isScalar(type)) return write(target, ir::convert(typeOf(type, init), value(init)));

  if (target.isPacked) return copy(target, place(init), type);

  const ExprPtr address = pin(target.address);
  if (const auto *text = dyn_cast<StringLiteral>(init)) {
    const Type unit = elementType(type, context());
    for (std::uint64_t i = 0; i < sizeOf(type, context()) / ir::sizeOf(unit); ++i)
      write({ir::offset(address, static_cast<std::int64_t>(i * ir::sizeOf(unit)))},
            ir::constant(unit, i < text->getLength() ? text->getCodeUnit(i) : 0));
  } else if (init->isGLValue()) {
    copy({address}, place(init), type);
  } else if (const auto *construction = dyn_cast<CXXConstructExpr>(init)) {
    construct(address, type, *construction);
  } else if (const auto *inherited = dyn_cast<CXXInheritedCtorInitExpr>(init)) {
    std::vector<const Expr *> arguments;
    for (ParmVarDecl *parameter : const_cast<FunctionDecl *>(frame_->function)->parameters())
      arguments.push_back(new (context()) DeclRefExpr(
          context(), parameter, false, parameter->getType().getNonReferenceType(), VK_LValue, init->getExprLoc()));
    const FunctionDecl *definition = definitionOf(*inherited->getConstructor());
    if (!definition) refuseConstruct(init, "this inherited constructor");
    inlineCall(*definition, address, arguments, nullptr, init->getExprLoc());
  } else if (const auto *list = dyn_cast<InitListExpr>(init)) {
    if (list->isTransparent() || list->isStringLiteralInit()) return initialize({address}, type, list->getInit(0));
    initializeFromList(address, type, list->inits(), list->getArrayFiller(), list->getInitializedFieldInUnion());
  } else if (const auto *parenthesized = dyn_cast<CXXParenListInitExpr>(init)) {
    initializeFromList(address, type, parenthesized->getInitExprs(), parenthesized->getArrayFiller(),
                       parenthesized->getInitializedFieldInUnion());
  } else if (isa<ImplicitValueInitExpr, CXXScalarValueInitExpr>(init)) {
    zero(address, type);
  } else if (const auto *called = dyn_cast<CallExpr>(init)) {
    call(*called, address);
  } else if (const auto *bound = dyn_cast<CXXBindTemporaryExpr>(init)) {

    initialize({address}, type, bound->getSubExpr());
  } else if (const auto *literal = dyn_cast<CompoundLiteralExpr>(init)) {
    initialize({address}, type, literal->getInitializer());
  } else if (const auto *conversion = dyn_cast<CastExpr>(init); conversion && type->isRecordType()) {
    initialize({address}, type, conversion->getSubExpr());
  } else if (const auto *conditional = dyn_cast<ConditionalOperator>(init)) {
    const ExprPtr condition = value(conditional->getCond());
    ir::Block body = capture([&] { initialize({address}, type, conditional->getTrueExpr()); });
    emit(ir::branch(condition, std::move(body),
                    capture([&] { initialize({address}, type, conditional->getFalseExpr()); })));
  } else if (const auto *comma = dyn_cast<BinaryOperator>(init); comma && comma->isCommaOp()) {
    discard(comma->getLHS());
    initialize({address}, type, comma->getRHS());
  } else if (const auto *lambda = dyn_cast<LambdaExpr>(init)) {
    for (const auto [field, captured] : llvm::zip(lambda->getLambdaClass()->fields(), lambda->capture_inits()))
      initialize(fieldPlace(address, *field), field->getType(), captured);
  } else if (const auto *elements = dyn_cast<ArrayInitLoopExpr>(init)) {
    opaque_[elements->getCommonExpr()] = pin(place(elements->getCommonExpr()->getSourceExpr()).address);
    const QualType element = context().getAsArrayType(type)->getElementType();
    forEachIndex(ir::constant(Type::U32, elements->getArraySize().getZExtValue()), [&](const ExprPtr &index) {
      const llvm::SaveAndRestore at(arrayIndex_, index);
      initialize({ir::offset(address, index, sizeOf(element, context()))}, element, elements->getSubExpr());
    });
  } else if (const auto *braced = dyn_cast<CXXStdInitializerListExpr>(init)) {
    const ConstantArrayType *array = context().getAsConstantArrayType(braced->getSubExpr()->getType());
    write({address}, place(braced->getSubExpr()).address);
    write({ir::offset(address, 8)}, ir::constant(Type::U64, array->getZExtSize()));
  } else {
    refuseConstruct(init, "a value of type '" + type.getAsString() + "' made this way");
  }
}

void Importer::initializeFromList(const ExprPtr &address, QualType type, llvm::ArrayRef<Expr *> items,
                                  const Expr *filler, const FieldDecl *unionField) {
  if (const ConstantArrayType *array = context().getAsConstantArrayType(type)) {
    const QualType element = array->getElementType();
    const std::uint64_t stride = sizeOf(element, context());
    const auto at = [&](std::size_t index) { return ir::offset(address, static_cast<std::int64_t>(index * stride)); };
    for (const auto [index, item] : llvm::enumerate(items)) initialize({at(index)}, element, item);
    if (filler)
      forEachIndex(ir::constant(Type::U32, array->getZExtSize() - items.size()), [&](ExprPtr index) {
        initialize({ir::offset(at(items.size()), std::move(index), stride)}, element, filler);
      });
    return;
  }
  const CXXRecordDecl *record = type->getAsCXXRecordDecl();
  if (!record) refuse("device-construct", {}, "a value of type '" + type.getAsString() + "' cannot be translated");
  const auto initializeNext = [&](const Place &part, QualType partType) {
    // A default member initializer sees the object that is being made as `this`.
    const Expr *item = items.front();
    items = items.drop_front();
    const llvm::SaveAndRestore self(frame_->self, isa<CXXDefaultInitExpr>(item) ? address : frame_->self);
    initialize(part, partType, item);
  };
  if (record->isUnion()) {
    zero(address, type);
    if (unionField && !items.empty()) initializeNext(fieldPlace(address, *unionField), unionField->getType());
    return;
  }
  const ASTRecordLayout &layout = context().getASTRecordLayout(record);
  for (const CXXBaseSpecifier &base : record->bases())
    initializeNext({ir::offset(address, layout.getBaseClassOffset(base.getType()->getAsCXXRecordDecl()).getQuantity())},
                   base.getType());
  for (const FieldDecl *field : record->fields())
    if (!field->isUnnamedBitField() && !items.empty()) initializeNext(fieldPlace(address, *field), field->getType());
}

void Importer::construct(const ExprPtr &address, QualType type, const CXXConstructExpr &expr) {
  const CXXConstructorDecl &constructor = *expr.getConstructor();
  if (constructor.getParent()->isDynamicClass()) refuseConstruct(&expr, "an object with virtual functions or bases");
  if (expr.requiresZeroInitialization()) zero(address, type);
  if (constructor.isTrivial() && constructor.isDefaultConstructor()) return;
  if (const ConstantArrayType *array = context().getAsConstantArrayType(type)) {
    const QualType element = array->getElementType();
    return forEachIndex(ir::constant(Type::U32, array->getZExtSize()), [&](ExprPtr index) {
      construct(ir::offset(address, std::move(index), sizeOf(element, context())), element, expr);
    });
  }
  if (constructor.isTrivial()) return copy({address}, place(expr.getArg(0)), type);
  const FunctionDecl *definition = definitionOf(constructor);
  if (!definition)
    refuse("device-function", expr.getExprLoc(),
           "a constructor of '" + type.getAsString() + "' has no device definition");
  inlineCall(*definition, address, {expr.getArgs(), expr.getNumArgs()}, nullptr, expr.getExprLoc());
}

void Importer::copy(const Place &to, const Place &from, QualType type) {
  const ExprPtr source = pin(from.address, "from");
  const ExprPtr target = pin(to.address, "to");
  const auto part = [](Place whole, ExprPtr address) {
    whole.address = std::move(address);
    return whole;
  };
  const auto leaves = leavesOf(type, context(), kMaxUnrolledLeaves);
  if (!leaves) {
    const Type piece = elementType(type, context());
    const unsigned size = ir::sizeOf(piece);
    return forEachIndex(ir::constant(Type::U32, sizeOf(type, context()) / size), [&](const ExprPtr &index) {
      write(part(to, ir::offset(target, index, size)), read(part(from, ir::offset(source, index, size)), piece));
    });
  }
  // All loads come first, which shows later passes that the stores cannot disturb them.
  std::vector<ExprPtr> loaded;
  for (const Leaf &leaf : *leaves)
    loaded.push_back(pin(read(part(from, ir::offset(source, static_cast<std::int64_t>(leaf.offset))), leaf.type)));
  for (const auto [leaf, contents] : llvm::zip(*leaves, loaded))
    write(part(to, ir::offset(target, static_cast<std::int64_t>(leaf.offset))), contents);
}

void Importer::zero(const ExprPtr &address, QualType type) {
  if (const auto leaves = leavesOf(type, context(), kMaxUnrolledLeaves)) {
    for (const Leaf &leaf : *leaves)
      write({ir::offset(address, static_cast<std::int64_t>(leaf.offset))}, ir::constant(leaf.type, 0));
    return;
  }
  const Type piece = elementType(type, context());
  forEachIndex(ir::constant(Type::U32, sizeOf(type, context()) / ir::sizeOf(piece)), [&](ExprPtr index) {
    write({ir::offset(address, std::move(index), ir::sizeOf(piece))}, ir::constant(piece, 0));
  });
}

void Importer::forEachIndex(ExprPtr count, llvm::function_ref<void(ExprPtr index)> body) {
  if (count->isConstant() && count->bits <= 8) {
    for (std::uint64_t i = 0; i < count->bits; ++i) body(ir::constant(count->type, i));
    return;
  }
  const ir::Variable *index = kernel_.temporary("k", count->type);
  emit(ir::assign(index, ir::constant(count->type, 0)));
  ir::Block trip = capture([&] {
    body(ir::read(index));
    emit(ir::assign(index, ir::binary(Op::Add, ir::read(index), 1)));
  });
  emit(ir::loop(ir::binary(Op::Lt, ir::read(index), std::move(count)), std::move(trip)));
}

} // namespace cu2asc::import
