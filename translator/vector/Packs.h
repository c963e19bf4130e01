/// Undoes what a kernel does to move 128 bits at a time on a GPU, so that its lanes are adjacent elements again.
#pragma once

#include "translator/ir/Walk.h"

namespace cu2asc::vector {

/// A kernel that means the same as another, for the launches that pass its guards.
struct Specialized {
  ir::Kernel kernel;
  std::vector<ir::ExprPtr> guards;
};

/// Gives the threads of a block single elements where they strode over packs of them. Nothing if they do not.
///
///   for (i = t; i < n; i += blockDim.x) out4[i] = f(in4[i]);  =>  for (e = t; e < 4 * n; e += blockDim.x) out[e] =
///   f(in[e]);
///
/// Gives:  a sum over the fields as one statement that `packSumFields` knows, which only a wide loop can run.
std::optional<Specialized> rerollPacks(const ir::Kernel &kernel);

/// How many adjacent lanes' terms belong to one thread in `sum = sum + term`; 0 for any other statement.
unsigned packSumFields(const ir::Stmt &stmt);

/// Takes the kernel's tests of its pointers' alignment to pass.
void assumeAligned(Specialized &special);

/// Takes the arm that `isWanted` picks of each branch that the launcher can decide, and takes a count to be a multiple
/// of what it is rounded down to, so that the loop over the remainder goes.
void assumeWholePacks(Specialized &special, ir::StmtTest isWanted);

/// The value of each variable that is set once, from values that never change.
ir::Substitution fixedValues(const ir::Block &body);

/// What `first` and `other` have in common, if they are fields 0 and `number` of the same work on packs; else null.
ir::ExprPtr valueOfField(const ir::ExprPtr &first, const ir::ExprPtr &other, std::size_t number,
                         const ir::Variable *field);

} // namespace cu2asc::vector
