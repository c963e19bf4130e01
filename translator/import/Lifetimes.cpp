// Destructors. Each object has a flag that says it is alive, which later passes fold away where control is plain.
#include "translator/import/Importer.h"

#include <clang/AST/RecordLayout.h>

namespace cu2asc::import {

using namespace clang;

bool Importer::needsDestruction(QualType type) const {
  const CXXRecordDecl *record = context().getBaseElementType(type)->getAsCXXRecordDecl();
  if (!record || record->hasTrivialDestructor()) return false;
  const CXXDestructorDecl *destructor = record->getDestructor();
  const FunctionDecl *definition = destructor->isDefaulted() ? nullptr : definitionOf(*destructor);
  return (!destructor->isDefaulted() && !(definition && definition->hasTrivialBody())) ||
         llvm::any_of(record->bases(),
                      [&](const CXXBaseSpecifier &base) { return needsDestruction(base.getType()); }) ||
         llvm::any_of(record->fields(), [&](const FieldDecl *field) { return needsDestruction(field->getType()); });
}

void Importer::destroy(const ExprPtr &address, QualType type) {
  if (!needsDestruction(type)) return;
  if (const ConstantArrayType *array = context().getAsConstantArrayType(type)) {
    const QualType element = array->getElementType();
    const ExprPtr last = ir::constant(Type::U32, array->getZExtSize() - 1);
    return forEachIndex(ir::binary(Op::Add, last, 1), [&](ExprPtr index) {
      destroy(ir::offset(address, ir::binary(Op::Sub, last, std::move(index)), sizeOf(element, context())), element);
    });
  }
  const CXXRecordDecl &record = *type->getAsCXXRecordDecl();
  if (const CXXDestructorDecl &destructor = *record.getDestructor(); !destructor.isDefaulted()) {
    const FunctionDecl *definition = definitionOf(destructor);
    if (!definition)
      refuse("device-function", {}, "the destructor of '" + record.getNameAsString() + "' has no device definition");
    inlineCall(*definition, address, {}, nullptr, {});
  }
  if (record.isUnion()) return;
  const llvm::SmallVector<const FieldDecl *> fields(record.fields());
  for (const FieldDecl *field : llvm::reverse(fields)) destroy(fieldPlace(address, *field).address, field->getType());
  for (const CXXBaseSpecifier &base : llvm::reverse(record.bases())) {
    const ASTRecordLayout &layout = context().getASTRecordLayout(&record);
    const CharUnits offset = layout.getBaseClassOffset(base.getType()->getAsCXXRecordDecl());
    destroy(ir::offset(address, offset.getQuantity()), base.getType());
  }
}

void Importer::beginLifetime(std::vector<Alive> &objects, const ExprPtr &address, QualType type) {
  if (!needsDestruction(type)) return;
  objects.push_back({address, type, label("alive")});
  emit(ir::assign(objects.back().flag, ir::boolean(true)));
}

void Importer::endLifetimes(const std::vector<Alive> &objects, std::size_t kept) {
  for (const Alive &object : llvm::reverse(llvm::drop_begin(objects, kept))) {
    emit(ir::branch(ir::read(object.flag), capture([&] { destroy(object.address, object.type); })));
    emit(ir::assign(object.flag, ir::boolean(false)));
  }
}

void Importer::inScope(std::vector<Alive> &objects, llvm::function_ref<void()> fill) {
  const std::size_t kept = objects.size();
  fill();
  endLifetimes(objects, kept);
  objects.resize(kept);
}

ExprPtr Importer::fullValue(const Expr *expr) {
  Held result;
  inScope(frame_->temporaries, [&] { result = hold(value(expr)); });
  return release(result);
}

void Importer::leave(const Target &target) {
  endLifetimes(frame_->locals, target.locals);
  emitExit(target.label);
}

} // namespace cu2asc::import
