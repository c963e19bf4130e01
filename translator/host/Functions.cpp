// What becomes of functions other than kernels.
#include "translator/host/Context.h"

namespace cu2asc::host {
namespace {

std::string describe(const Obstacle &obstacle, const Context &context) {
  if (obstacle.isPasted) return "'" + obstacle.name + "' is made by ## in a macro, so it cannot be renamed";
  const Refusal *refusal = context.rules.findRefusal(obstacle.name, context.program.target);
  return "'" + obstacle.name + "' " +
         (refusal ? "cannot be translated: " + refusal->why : "has no translation in host code");
}

/// Takes in the comment just above the range, its `;`, and a blank line that would be one too many.
ByteRange withSurroundings(Span span) {
  const Tokens &tokens = span.file->tokens;
  ByteRange range = span.range;
  size_t next = tokens.indexAt(range.end);
  const bool endsInBrace = tokens[next - 1].text == "}";
  for (size_t index = next; !endsInBrace && index < tokens.size() && tokens[index].directive < 0; ++index)
    if (tokens[index].text == ";") {
      next = index;
      break;
    }
  if (tokens[next].text == ";") range.end = tokens[next].end();

  const size_t first = tokens.indexAt(range.begin);
  const unsigned nextLine = tokens.nextLine(range.end);
  if (!isBlank(tokens.text({tokens.lineStart(range.begin), range.begin})) ||
      !isBlank(tokens.text({range.end, nextLine})))
    return range;
  range = {tokens.lineStart(range.begin), nextLine};
  const unsigned gap = first == 0 ? range.begin : std::min(range.begin, tokens.nextLine(tokens[first - 1].end()));
  const auto lineBefore = [&](unsigned offset) { return ByteRange{tokens.lineStart(offset - 1), offset}; };
  unsigned comment = range.begin;
  while (comment > gap && !isBlank(tokens.text(lineBefore(comment)))) comment = lineBefore(comment).begin;
  const llvm::StringRef above = first == 0 ? "" : tokens.text({tokens[first - 1].end(), comment});
  if (above.count("/*") == above.count("*/")) range.begin = comment;
  const bool followsBlank = range.begin > tokens.lineStart(0) && isBlank(tokens.text(lineBefore(range.begin)));
  if (followsBlank && isBlank(tokens.text({range.end, tokens.nextLine(range.end)})))
    range.end = tokens.nextLine(range.end);
  return range;
}

void remove(Span span) {
  const std::string kept = survivingDirectives(span);
  const ByteRange range = withSurroundings(span);
  const bool startsLine = range.begin == span.file->tokens.lineStart(range.begin);
  // Pins stand at the function's own line, and have to outlast it.
  const unsigned line = std::max(range.begin, span.file->tokens.lineStart(span.range.begin));
  if (range.begin < line) span.file->edits.replace({range.begin, line}, "");
  span.file->edits.replace({line, range.end}, kept.empty() || startsLine ? kept : "\n" + kept);
}

void stub(const Function &function, const std::string &why) {
  const std::string kept = survivingDirectives(function.body);
  const std::string message = "'" + function.declaration->getNameAsString() + "' " + why;
  function.body.file->edits.replace(function.body.range, "{ cu2asc::fatal(" + host::quoted(message) + "); }" +
                                                             (kept.empty() ? "" : "\n" + kept));
  function.body.file->headers.insert("cu2asc/status.h");
}

enum class Fate { Keep, Remove, Stub, Refuse };

Fate fateOf(const Function &function) {
  const clang::FunctionDecl &declaration = *function.declaration;
  if (function.space == Space::Kernel) return function.body && !function.isOnHostSide ? Fate::Remove : Fate::Keep;
  if (function.space == Space::Host) {
    if (function.obstacles.empty()) return Fate::Keep;
    return function.isLive && function.unit->assumedMacro.empty() ? Fate::Refuse : Fate::Stub;
  }
  if (!function.isNeeded && !function.isLive) return Fate::Remove;
  const bool bodyMatters = function.isLive || declaration.isConstexpr() ||
                           llvm::isa<clang::CXXConstructorDecl, clang::CXXDestructorDecl>(declaration);
  return !function.body || (bodyMatters && function.obstacles.empty()) ? Fate::Keep : Fate::Stub;
}

/// `template __device__ float f<float>(float);` leaves no node in the AST.
void removeExplicitInstantiations(SourceFile &file) {
  const Tokens &tokens = file.tokens;
  for (size_t first = 0; first < tokens.size(); ++first) {
    if (tokens[first].text != "template" || !tokens[first + 1].isIdentifier() || tokens[first].directive >= 0) continue;
    std::set<std::string_view> words;
    size_t last = first;
    while (last < tokens.size() && tokens[last].text != ";" && tokens[last].text != "{")
      words.insert(tokens[last++].text);
    if (tokens[last].text == ";" && words.contains("__device__") && !words.contains("__host__"))
      file.edits.erase(tokens.range(first - (tokens[first - 1].text == "extern"), last + 1));
  }
}

/// The function's name and parameters, with the types that ACL does not tell apart made one.
std::string signatureInOutput(const clang::FunctionDecl &function) {
  static const std::map<std::string, std::string> kMerged = {
      {"CUstream_st", "void"}, {"CUevent_st", "void"}, {"cudaError", "int"}};
  clang::PrintingPolicy policy = function.getASTContext().getPrintingPolicy();
  policy.SuppressTagKeyword = true;
  const std::string type = function.getType().getCanonicalType().getAsString(policy);
  std::string signature = function.getQualifiedNameAsString();
  const Tokens tokens(type);
  for (const SourceToken &token : tokens.all()) {
    const auto merged = kMerged.find(std::string(token.text));
    signature.append(" ").append(merged == kMerged.end() ? token.text : merged->second);
  }
  return signature;
}

void refuseMergedOverloads(Context &context) {
  std::map<std::pair<const Unit *, std::string>, const clang::FunctionDecl *> seen;
  for (const Function &function : llvm::make_second_range(context.facts.functions)) {
    const clang::FunctionDecl &declaration = *function.declaration;
    if (!function.whole || function.space == Space::Device || declaration.isTemplated() ||
        declaration.getParentFunctionOrMethod())
      continue;
    const auto isError = [](const clang::ParmVarDecl *parameter) {
      const clang::TagDecl *tag = parameter->getType().getNonReferenceType()->getAsTagDecl();
      return tag && tag->getName() == "cudaError";
    };
    const bool picksByType = declaration.isOverloadedOperator() && !llvm::isa<clang::CXXMethodDecl>(declaration);
    if ((picksByType || declaration.getTemplateSpecializationKind() == clang::TSK_ExplicitSpecialization) &&
        llvm::any_of(declaration.parameters(), isError))
      context.refuse("host-construct", function.whole.start(),
                     "'" + declaration.getNameAsString() +
                         "' would take every int, since that is what errors are in ACL");
    const clang::FunctionDecl *other =
        seen.try_emplace({function.unit, signatureInOutput(declaration)}, &declaration).first->second;
    const bool areOverloads = &other->getASTContext() == &declaration.getASTContext() &&
                              other->getDeclContext() == declaration.getDeclContext() &&
                              !declaration.getASTContext().hasSameType(other->getType(), declaration.getType());
    if (areOverloads)
      context.refuse("host-construct", function.whole.start(),
                     "two overloads of '" + declaration.getNameAsString() +
                         "' become one: in ACL, streams and events are void * and errors are int");
  }
}

} // namespace

std::vector<Span> macroUsesInTheWay(const Facts &facts) {
  std::map<Spot, Span> uses = facts.macroUsesToExpand;
  for (const Function &function : llvm::make_second_range(facts.functions)) {
    const Fate fate = fateOf(function);
    const bool changes =
        fate == Fate::Remove || fate == Fate::Stub || (function.space == Space::Kernel && function.body);
    if (changes && function.macroUse && *function.macroUse) uses[function.macroUse->start()] = *function.macroUse;
  }
  return {llvm::make_second_range(uses).begin(), llvm::make_second_range(uses).end()};
}

void settleFunctions(Context &context) {
  refuseMergedOverloads(context);
  Diagnostics &diagnostics = context.report.diagnostics;
  for (const Obstacle &obstacle : context.facts.looseObstacles)
    diagnostics.add("host-api", obstacle.place, describe(obstacle, context));
  for (const Function &function : llvm::make_second_range(context.facts.functions)) {
    if (!function.whole) continue;
    const Fate fate = fateOf(function);
    if (fate == Fate::Remove) remove(function.whole);
    if (fate == Fate::Refuse) {
      for (const Obstacle &obstacle : function.obstacles)
        diagnostics.add("host-api", obstacle.place, describe(obstacle, context));
      function.whole.file->edits.insertLines(
          function.whole.range.begin,
          "#error " + host::quoted("cu2asc: " + describe(function.obstacles.front(), context)) + "\n");
    }
    if (fate != Fate::Stub) continue;
    if (function.declaration->hasAttr<clang::CUDADeviceAttr>()) {
      stub(function, "runs only in kernels");
    } else {
      const Obstacle &obstacle = function.obstacles.front();
      stub(function, "was not translated");
      diagnostics.add("unreached-code", obstacle.place,
                      "'" + function.declaration->getNameAsString() + "' is left out, as " +
                          describe(obstacle, context));
    }
  }
  for (SourceFile &file : context.sources.files) removeExplicitInstantiations(file);
}

} // namespace cu2asc::host
