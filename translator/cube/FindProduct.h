/// Recognises a kernel that computes a matrix product, by what it does and however it is spelled.
///
///   c[batch][row][column] = f(sum of a[batch][row][k] * b[batch][k][column] over k, inputs[batch][row][column])
///
/// Each thread must compute one element and add in float. Indices may be any sums of products of parameters and
/// positions, and the factors may pass through shared memory.
#pragma once

#include "translator/cube/IndexSpace.h"

namespace cu2asc::cube {

struct Matrix {
  const ir::Variable *pointer = nullptr; ///< A parameter.
  ir::Type element = ir::Type::F32;
  Polynomial first, batchStride, rowStride, columnStride; ///< In elements.

  friend bool operator==(const Matrix &, const Matrix &) = default;
};

struct Input {
  const ir::Variable *variable;
  Matrix matrix;
};

struct Product {
  Polynomial batches, rows, columns, depth;
  Matrix a, b, c;
  const ir::Variable *sum = nullptr;
  std::vector<Input> inputs;
  ir::ExprPtr result; ///< Of `sum`, the inputs' variables and parameters.
  bool inputsMayBeResult = true;
};

/// Throws `NotAProduct` or `ReadAgain`. The answer holds for launches that meet the space's requirements, and in which
/// `c` has distinct elements that overlap nothing else.
Product findProduct(const ir::Kernel &kernel, IndexSpace &space, Lessons &lessons);

} // namespace cu2asc::cube
