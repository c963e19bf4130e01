// Device variables and lambdas, and what host code may still say of CUDA's device-side library.
#include "translator/host/Context.h"
#include "translator/host/CudaNames.h"

namespace cu2asc::host {
namespace {

void wrap(Span span, const std::string &before, const std::string &after, const char *header) {
  if (span.file->edits.isReplaced(span.range.begin)) return;
  span.file->edits.insert(span.range.begin, before);
  span.file->edits.insert(span.range.end, after);
  span.file->headers.insert(header);
}

/// The host keeps only a device lambda's captures, under a type that tells launchers which lambda it is.
void markLambda(const DeviceLambda &lambda, Context &context) {
  if (lambda.captureLists.size() > 1 && !lambda.runsOnHost)
    return context.refuse("host-construct", lambda.span.start(),
                          "this lambda captures different variables in different instantiations");
  // The comma must not split a macro's argument.
  const std::string open = lambda.isInMacro ? "(" : "", close = lambda.isInMacro ? "))" : ")";
  wrap(lambda.span, llvm::formatv("{0}cu2asc::deviceLambda<{1}, {2}>(", open, lambda.place.line, lambda.place.column),
       close, "cu2asc/instances.h");
  if (lambda.runsOnHost) return;
  const std::string captures = lambda.captureLists.empty() ? "" : *lambda.captureLists.begin();
  const std::string kept = survivingDirectives(lambda.span);
  lambda.span.file->edits.replace(lambda.span.range, "[" + renameIn(captures, context, lambda.span.file->headers) +
                                                         "] {}" + (kept.empty() ? "" : "\n" + kept));
}

/// After the comment that ends the line, if there is one.
void appendStatement(Spot end, const std::string &statement) {
  const Tokens &tokens = end.file->tokens;
  const unsigned next = tokens.nextLine(end.offset);
  const std::string_view rest = tokens.text({end.offset, next});
  const bool endsLine = rest.ends_with('\n') && (isBlank(rest) || llvm::StringRef(rest).ltrim().starts_with("//"));
  end.file->edits.insert(endsLine ? next : end.offset, endsLine ? statement + "\n" : " " + statement);
}

} // namespace

void editDeclarations(Context &context) {
  const Facts &facts = context.facts;
  for (const Span &line : llvm::make_second_range(facts.cudaDeclarations)) {
    const Tokens &tokens = line.file->tokens;
    const SourceToken &next = tokens[tokens.indexAt(line.range.end)];
    line.file->edits.erase({line.range.begin, next.text == ";" ? next.end() : line.range.end});
  }
  for (const DeviceLambda &lambda : llvm::make_second_range(facts.deviceLambdas)) markLambda(lambda, context);

  std::map<std::string, size_t> numbers;
  for (const UntranslatedType &type : llvm::make_second_range(facts.untranslatedTypes)) {
    if (type.span.file->edits.isReplaced(type.span.range.begin)) continue;
    const size_t number = numbers.emplace(type.name, numbers.size()).first->second;
    type.span.file->edits.replace(
        type.span.range, llvm::formatv("CU2ASC_UNTRANSLATED({0}, {1}, {2})", number, type.size, type.alignment));
    type.span.file->headers.insert("cu2asc/untranslated.h");
  }

  for (const Span &use : llvm::make_second_range(facts.managedUses))
    wrap(use, "cu2asc::managed(", ")", "cu2asc/symbols.h");
  for (const auto &[end, variables] : facts.deviceVariables) {
    end.file->headers.insert("cu2asc/symbols.h");
    for (const clang::VarDecl *variable : variables) {
      const std::string name =
          variable->getQualifier() ? variable->getQualifiedNameAsString() : variable->getNameAsString();
      appendStatement(end,
                      (isManaged(*variable) ? "CU2ASC_MANAGED_VARIABLE(" : "CU2ASC_DEVICE_VARIABLE(") + name + ");");
    }
  }
}

} // namespace cu2asc::host
