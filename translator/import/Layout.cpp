#include "translator/import/Layout.h"

#include <clang/AST/RecordLayout.h>

namespace cu2asc::import {
namespace {

ir::Type pieceType(clang::QualType type, const clang::ASTContext &context) {
  return ir::integerType(std::min<unsigned>(context.getTypeAlignInChars(type).getQuantity(), 8), false);
}

class LeafCollector {
public:
  LeafCollector(const clang::ASTContext &context, std::size_t limit) : context_(context), limit_(limit) {}

  std::vector<Leaf> leaves;

  void collect(clang::QualType type, const Leaf &at) {
    if (const auto scalar = scalarType(type, context_)) {
      leaves.push_back({at.offset, *scalar, type, at.path, at.accessible});
    } else if (const auto *array = context_.getAsConstantArrayType(type)) {
      const std::uint64_t stride = sizeOf(array->getElementType(), context_);
      for (std::uint64_t i = 0; i < array->getZExtSize() && i <= limit_ && leaves.size() <= limit_; ++i)
        collect(array->getElementType(), inside(at, i * stride, "[" + std::to_string(i) + "]", true));
    } else if (const auto *record = type->getAsCXXRecordDecl(); record && hasPlainFields(*record)) {
      collectRecord(*record, at);
    } else if (!type->isIncompleteArrayType()) {
      const ir::Type piece = pieceType(type, context_);
      for (std::uint64_t i = 0; i < sizeOf(type, context_) && leaves.size() <= limit_; i += ir::sizeOf(piece))
        leaves.push_back({at.offset + i, piece, {}, at.path + "." + std::to_string(i), false});
    }
  }

private:
  static bool hasPlainFields(const clang::CXXRecordDecl &record) {
    return !record.isUnion() && record.getNumVBases() == 0 &&
           llvm::none_of(record.fields(),
                         [](const clang::FieldDecl *field) { return field->isBitField() || isPacked(*field); });
  }

  static Leaf inside(const Leaf &outer, std::uint64_t offset, const std::string &step, bool accessible) {
    return {.offset = outer.offset + offset, .path = outer.path + step, .accessible = outer.accessible && accessible};
  }

  void collectRecord(const clang::CXXRecordDecl &record, const Leaf &at) {
    const clang::ASTRecordLayout &layout = context_.getASTRecordLayout(&record);
    for (const clang::CXXBaseSpecifier &base : record.bases()) {
      const clang::CharUnits offset = layout.getBaseClassOffset(base.getType()->getAsCXXRecordDecl());
      collect(base.getType(), inside(at, offset.getQuantity(), "", false)); // A derived field may hide the name.
    }
    for (const clang::FieldDecl *field : record.fields()) {
      // The host's stand-ins for CUDA's types need not share their reserved field names.
      const bool reserved = field->getName().empty() || field->getName().starts_with("__");
      const bool accessible =
          !reserved && field->getAccess() == clang::AS_public && !field->getType()->isReferenceType();
      collect(field->getType(), inside(at, layout.getFieldOffset(field->getFieldIndex()) / 8,
                                       reserved ? "" : "." + field->getNameAsString(), accessible));
    }
  }

  const clang::ASTContext &context_;
  std::size_t limit_;
};

} // namespace

std::optional<ir::Type> scalarType(clang::QualType type, const clang::ASTContext &context) {
  if (type->isPointerType() || type->isReferenceType() || type->isNullPtrType()) return ir::Type::Pointer;
  if (type->isMemberDataPointerType()) return ir::Type::I64;
  if (type->isBooleanType()) return ir::Type::Bool;
  if (type->isBFloat16Type()) return ir::Type::BF16;
  const bool isFloat = type->isRealFloatingType();
  if ((!isFloat && !type->isIntegralOrEnumerationType()) || type->isBitIntType()) return std::nullopt;
  const std::uint64_t size = sizeOf(type, context);
  if (size > 8) return std::nullopt;
  if (isFloat) return size == 2 ? ir::Type::F16 : size == 4 ? ir::Type::F32 : ir::Type::F64;
  return ir::integerType(size, type->isSignedIntegerOrEnumerationType());
}

ir::Type elementType(clang::QualType type, const clang::ASTContext &context) {
  type = context.getBaseElementType(type);
  if (type->isIncompleteType() || type->isFunctionType()) return ir::Type::U8;
  const auto leaves = leavesOf(type, context, 64);
  if (!leaves || leaves->empty()) return pieceType(type, context);
  const ir::Type first = leaves->front().type;
  return llvm::all_of(*leaves, [&](const Leaf &leaf) { return leaf.type == first; }) ? first : pieceType(type, context);
}

std::uint64_t sizeOf(clang::QualType type, const clang::ASTContext &context) {
  return type->isVoidType() ? 1 : context.getTypeSizeInChars(type).getQuantity();
}

bool isPacked(const clang::FieldDecl &field) {
  const clang::ASTContext &context = field.getASTContext();
  const unsigned natural = context.getTypeAlign(context.getBaseElementType(field.getType()));
  if (context.getTypeAlign(context.getRecordType(field.getParent())) < natural) return !field.isUnnamedBitField();
  const std::uint64_t within = context.getFieldOffset(&field) % natural;
  return field.isBitField() ? within + field.getBitWidthValue(context) > natural : within != 0;
}

std::optional<std::vector<Leaf>> leavesOf(clang::QualType type, const clang::ASTContext &context, std::size_t limit) {
  LeafCollector collector(context, limit);
  collector.collect(type, {});
  if (collector.leaves.size() > limit) return std::nullopt;
  return std::move(collector.leaves);
}

} // namespace cu2asc::import
