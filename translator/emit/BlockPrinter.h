/// Prints IR statements as C++. It declares each variable in the innermost scope that holds all its uses.
#pragma once

#include "translator/emit/ExprPrinter.h"

namespace cu2asc::emit {

/// Variables that `printer` has bound count as declared. The text has marks and no indentation, until `formatTraced`.
///
/// Needs:  a variable that carries a value round a loop is assigned before the loop, as `splitWebs` leaves it.
std::string printBlock(const ir::Block &block, ExprPrinter &printer, Names &names);

/// Lays code out with clang-format.
std::string format(const std::string &code);

std::string stringLiteral(std::string_view text);

} // namespace cu2asc::emit
