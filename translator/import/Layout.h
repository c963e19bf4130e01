/// How C++ types look to the IR: scalars at byte offsets.
#pragma once

#include "translator/ir/Type.h"

#include <clang/AST/ASTContext.h>

namespace cu2asc::import {

/// Nothing for aggregates, and for scalars that the target lacks. A reference is a pointer, and a pointer to
/// a data member is its offset.
std::optional<ir::Type> scalarType(clang::QualType type, const clang::ASTContext &context);

/// The scalar that the type is made of, or the unsigned integer of its alignment if it mixes several.
ir::Type elementType(clang::QualType type, const clang::ASTContext &context);

std::uint64_t sizeOf(clang::QualType type, const clang::ASTContext &context);

/// Whether the field may be less aligned than its type.
bool isPacked(const clang::FieldDecl &field);

/// One scalar inside a value.
struct Leaf {
  std::uint64_t offset = 0;
  ir::Type type = ir::Type::U8;
  clang::QualType declared; ///< Null for a piece of a union or of bit fields.
  std::string path;         ///< Such as ".corners[1].x".
  bool accessible = true;   ///< Whether `path` is valid C++ outside the class.
};

/// The scalars that cover everything but padding; nothing if there are more than `limit`.
std::optional<std::vector<Leaf>> leavesOf(clang::QualType type, const clang::ASTContext &context, std::size_t limit);

} // namespace cu2asc::import
