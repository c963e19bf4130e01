#include "translator/host/Sources.h"

#include "common/Files.h"
#include "translator/frontend/Respell.h"

namespace cu2asc::host {
namespace fs = std::filesystem;
namespace {

/// `#ifndef X` or `#if !defined(X)`, then a bare `#define X`, with no other branch.
bool isIncludeGuard(const Tokens &tokens, const Conditional &conditional) {
  const Directive &test = *conditional.directives.front();
  const Directive &next = *(&test + 1);
  if (conditional.directives.size() != 2 || next.name != "define" || next.first != test.last) return false;
  const bool negates = test.name == "ifndef" || tokens[test.first + 2].text == "!";
  const std::string_view tested = tokens[test.last - (tokens[test.last - 1].text == ")" ? 2 : 1)].text;
  const bool wrapsFile = test.first == 0 && conditional.directives.back()->last == tokens.size();
  return negates && tested == tokens[next.first + 2].text && (wrapsFile || next.last == next.first + 3);
}

std::vector<Conditional> findConditionals(const Tokens &tokens) {
  std::vector<Conditional> conditionals;
  std::vector<size_t> open;
  for (const Directive &directive : tokens.directives()) {
    if (directive.name == "if" || directive.name == "ifdef" || directive.name == "ifndef") {
      open.push_back(conditionals.size());
      conditionals.push_back({{&directive}});
    } else if (!open.empty() && (directive.name.starts_with("el") || directive.name == "endif")) {
      Conditional &conditional = conditionals[open.back()];
      conditional.directives.push_back(&directive);
      if (directive.name != "endif") continue;
      conditional.range = tokens.range(conditional.directives.front()->first, directive.last);
      conditional.isIncludeGuard = isIncludeGuard(tokens, conditional);
      open.pop_back();
    }
  }
  std::erase_if(conditionals, [](const Conditional &conditional) { return conditional.range.end == 0; });
  return conditionals;
}

Span between(Spot first, Spot last) {
  if (!first || first.file != last.file || last.offset < first.offset) return {};
  const Tokens &tokens = first.file->tokens;
  // The last token may be one `>` of a `>>`.
  const bool isAngle = first.file->text[last.offset] == '>';
  return {first.file, {first.offset, isAngle ? last.offset + 1 : tokens[last.tokenIndex()].end()}};
}

} // namespace

SourceFile::SourceFile(size_t number, const fs::path &foundAs, std::string bytes)
    : number(number), path(foundAs.lexically_normal()), text(respellCuda(std::move(bytes))), tokens(text),
      conditionals(findConditionals(tokens)), isActive(tokens.size()), edits(tokens) {}

SourcePlace SourceFile::placeAt(unsigned offset) const {
  return {path.string(), 1 + static_cast<unsigned>(std::count(text.begin(), text.begin() + offset, '\n')),
          1 + offset - tokens.lineStart(offset)};
}

std::vector<const Conditional *> SourceFile::conditionalsAround(unsigned offset) const {
  std::vector<const Conditional *> around;
  for (const Conditional &conditional : conditionals) {
    if (conditional.range.begin >= offset) break;
    if (conditional.range.contains(offset) && !conditional.isIncludeGuard) around.push_back(&conditional);
  }
  return around;
}

const Directive *SourceFile::branchAround(unsigned offset) const {
  const std::vector<const Conditional *> around = conditionalsAround(offset);
  if (around.empty()) return nullptr;
  return *llvm::find_if(llvm::reverse(around.back()->directives),
                        [&](const Directive *directive) { return tokens[directive->first].offset <= offset; });
}

bool SourceFile::dependsOnArchitecture(unsigned offset) const {
  for (const Conditional *conditional : conditionalsAround(offset))
    for (const Directive *directive : conditional->directives)
      if (llvm::StringRef(tokens.text(tokens.lines(*directive))).contains("__CUDA_ARCH__")) return true;
  return false;
}

SourceFile &Sources::add(const fs::path &path) {
  const fs::path canonical = fs::weakly_canonical(path);
  SourceFile *&file = byCanonicalPath_[canonical];
  if (!file) {
    const auto replaced = overrides_.find(canonical);
    file = &files.emplace_back(files.size(), path,
                               replaced != overrides_.end() ? replaced->second : readFile(path).value_or(""));
  }
  file->names.insert(normalPath(path));
  return *file;
}

void Sources::add(const ParsedUnit &unit) {
  const clang::SourceManager &manager = unit.ast->getSourceManager();
  std::map<clang::FileID, std::vector<ByteRange>> skipped;
  for (const clang::SourceRange &range : unit.log->skipped)
    skipped[manager.getFileID(range.getBegin())].push_back(
        {manager.getFileOffset(range.getBegin()), manager.getFileOffset(range.getEnd())});
  for (const clang::FileID id : unit.log->files) {
    SourceFile &file = add(manager.getFileEntryRefForID(id)->getName().str());
    byId_[{&manager, id}] = &file;
    const std::vector<ByteRange> &ranges = skipped[id];
    auto range = ranges.begin();
    for (size_t index = 0; index < file.tokens.size(); ++index) {
      const unsigned offset = file.tokens[index].offset;
      while (range != ranges.end() && range->end <= offset) ++range;
      if (range == ranges.end() || !range->contains(offset)) file.isActive[index] = true;
    }
  }
  for (const PreprocessorLog::Inclusion &inclusion : unit.log->inclusions) {
    if (inclusion.isSystem) continue;
    SourceFile *includer = expanded(manager, inclusion.hash).file, *included = &add(inclusion.path);
    if (!llvm::is_contained(includer->includes, included)) includer->includes.push_back(included);
  }
}

Spot Sources::spelled(const clang::SourceManager &manager, clang::SourceLocation location) const {
  if (location.isInvalid()) return {};
  const auto [id, offset] = manager.getDecomposedSpellingLoc(location);
  const auto found = byId_.find({&manager, id});
  if (found == byId_.end()) return {};
  // Clang starts a token at a line continuation just before it.
  const std::string &text = found->second->text;
  return {found->second, static_cast<unsigned>(std::min(text.find_first_not_of("\\\r\n", offset), text.size()))};
}

Spot Sources::expanded(const clang::SourceManager &manager, clang::SourceLocation location) const {
  return spelled(manager, manager.getExpansionLoc(location));
}

Span Sources::expanded(const clang::SourceManager &manager, clang::SourceRange range) const {
  return between(expanded(manager, range.getBegin()),
                 spelled(manager, manager.getExpansionRange(range.getEnd()).getEnd()));
}

Span Sources::spelled(const clang::SourceManager &manager, clang::SourceRange range) const {
  const auto directiveAt = [](Spot spot) { return spot.file->tokens[spot.tokenIndex()].directive; };
  // An end that a macro supplies, as in `k<TYPE>` or `NAME<int>`, is written where that macro is used.
  for (clang::SourceLocation begin = range.getBegin();; begin = manager.getImmediateExpansionRange(begin).getBegin()) {
    for (clang::SourceLocation end = range.getEnd();; end = manager.getImmediateExpansionRange(end).getEnd()) {
      const Spot first = spelled(manager, begin), last = spelled(manager, end);
      if (first && first.file == last.file && first.offset <= last.offset && directiveAt(first) == directiveAt(last))
        return between(first, last);
      if (end.isFileID()) break;
    }
    if (begin.isFileID()) return {};
  }
}

} // namespace cu2asc::host
