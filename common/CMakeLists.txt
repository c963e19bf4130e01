set(base_headers
    <algorithm> <array> <filesystem> <functional> <map> <memory> <optional> <set> <span> <string> <string_view>
    <unordered_map> <variant> <vector> <llvm/ADT/STLExtras.h> <llvm/ADT/StringExtras.h>
    <llvm/Support/FormatVariadic.h> <nlohmann/json.hpp>)
cu2asc_precompiled_header(base HEADERS ${base_headers} LINKS cu2asc_clang)
cu2asc_precompiled_header(clang LINKS cu2asc_clang
  HEADERS ${base_headers} <clang/AST/AST.h> <clang/AST/Attr.h> <clang/AST/RecordLayout.h> <clang/AST/StmtCXX.h>
          <clang/Frontend/ASTUnit.h> <clang/Frontend/CompilerInstance.h> <clang/Lex/Lexer.h>
          <clang/Lex/Preprocessor.h>)

cu2asc_library(common)
set_source_files_properties(Resources.cpp PROPERTIES
  COMPILE_DEFINITIONS CU2ASC_LLVM_BIN_DIR="${LLVM_TOOLS_BINARY_DIR}")
