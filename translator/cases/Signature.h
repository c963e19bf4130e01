/// What a kernel or host function takes, down to plain numbers and pointers.
#pragma once

#include "common/Diagnostic.h"
#include "common/Program.h"
#include "translator/cases/Case.h"

#include <optional>

namespace cu2asc::cases {

struct Scalar {
  enum Kind { Bool, Signed, Unsigned, Float, BFloat, Pointer } kind = Signed;
  std::size_t bytes = 0;
  std::size_t offset = 0;
};

/// A number or a pointer that is, or lies within, a parameter.
struct Leaf {
  std::string name; ///< Such as "n", "options.scale" or "strides[1]".
  Scalar scalar;
  // For a pointer, what it points to.
  std::size_t elementBytes = 0;
  std::vector<Scalar> fields;
  bool isUntyped = false;
};

struct Parameter {
  std::string type; ///< Empty for a stream, which is always the default one.
  std::size_t bytes = 0;
  std::vector<Leaf> leaves;
};

struct Signature {
  std::filesystem::path source; ///< The translation unit that has the function.
  std::vector<Parameter> parameters;
  enum Result { None, Integer, Real, Status } result = None;
};

/// Gives nothing after adding errors in the program. Throws `BadCase`.
std::optional<Signature> findSignature(const Case &given, const Program &program, Diagnostics &diagnostics);

/// An `#include` line for a source of the user's. Throws `BadCase`.
std::string includeLine(const std::filesystem::path &source);

} // namespace cu2asc::cases
