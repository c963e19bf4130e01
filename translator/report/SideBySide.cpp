#include "translator/report/SideBySide.h"

#include "common/Files.h"
#include "translator/report/Diff.h"
#include "translator/report/Escape.h"

namespace cu2asc {
namespace {

constexpr std::size_t kContextLines = 3;

std::vector<std::string_view> bareLines(std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  std::vector<std::string_view> lines = linesOf(text);
  for (std::string_view &line : lines) line = llvm::StringRef(line).rtrim("\r\n");
  return lines;
}

/// Lines [begin, end), counted from 0.
struct Lines {
  std::size_t begin = 0, end = 0;
};

struct Hunk {
  bool isChanged = false;
  Lines before, after;
};

class FileView {
public:
  FileView(const OutputFile &file, std::size_t number, const std::vector<Diagnostic> &diagnostics)
      : file_(file), number_(number), source_(readFile(file.source).value_or("")), before_(bareLines(source_)),
        after_(bareLines(file.bytes)), origins_(after_.size()) {
    for (const Diagnostic &diagnostic : diagnostics) diagnostics_.emplace(diagnostic.place.line, &diagnostic);
    for (const EditNote &note : file.provenance.edits) notes_.emplace(note.line, &note);
  }

  std::string print() {
    std::string html = R"(<div class="row head"><div>CUDA</div><div>Ascend C</div><div>Rule</div></div>)";
    for (const Hunk &hunk : findHunks()) html += hunk.isChanged ? changedRow(hunk) : unchangedRows(hunk);
    return html;
  }

private:
  /// A kernel and its device code are made to differ in every line, or stray braces would cut them into pieces.
  std::vector<Hunk> findHunks() {
    std::vector<std::string_view> before = before_, after = after_;
    for (const GeneratedCode &kernel : file_.provenance.kernels)
      for (std::size_t line = kernel.firstLine; line <= kernel.lastLine && line - 1 < before.size(); ++line)
        before[line - 1] = "\nkernel";
    for (const auto [index, origin] : llvm::enumerate(generatedOrigins(file_))) {
      if (origin) after[index] = "\ngenerated";
      origins_[index] = origin.value_or(0);
    }
    std::vector<Hunk> hunks;
    Hunk at;
    for (const LineEdit edit : alignLines(before, after)) {
      if (hunks.empty() || hunks.back().isChanged != (edit != LineEdit::Keep))
        hunks.push_back({edit != LineEdit::Keep, {at.before.end}, {at.after.end}});
      hunks.back().before.end = at.before.end += edit != LineEdit::Add;
      hunks.back().after.end = at.after.end += edit != LineEdit::Remove;
    }
    return hunks;
  }

  std::string sourceLines(Lines lines) const {
    std::string html;
    for (std::size_t i = lines.begin; i < lines.end; ++i) {
      html += llvm::formatv(R"(<p id="{0}" data-link="{0}" data-n="{1}">{2}</p>)", lineAnchor(number_, i + 1), i + 1,
                            forMarkup(before_[i]));
      for (const auto &[line, diagnostic] : llvm::make_range(diagnostics_.equal_range(i + 1)))
        html += llvm::formatv(R"(<aside class="{0}">{1} [{2}]</aside>)",
                              toString(findDiagnosticKind(diagnostic->id)->severity), forMarkup(diagnostic->message),
                              diagnostic->id);
    }
    return html;
  }

  std::string outputLines(Lines lines) const {
    std::string html;
    for (std::size_t i = lines.begin; i < lines.end; ++i)
      html += llvm::formatv(R"(<p{0} data-n="{1}">{2}</p>)",
                            origins_[i] == 0 ? "" : " data-link=\"" + lineAnchor(number_, origins_[i]) + '"', i + 1,
                            forMarkup(after_[i]));
    return html;
  }

  /// An insertion belongs to the line after it.
  std::string rulesOf(Lines lines) {
    std::string html;
    std::set<std::string> said;
    const auto first = notes_.begin(), last = notes_.upper_bound(std::max(lines.end, lines.begin + 1));
    for (const auto &[line, note] : llvm::make_range(first, last))
      if (said.insert(note->rule).second)
        html += "<details><summary>" + forMarkup(note->rule) + "</summary>" + forMarkup(note->why) + "</details>";
    notes_.erase(first, last);
    return html;
  }

  std::string row(const Hunk &hunk, const std::string &rules) const {
    return llvm::formatv(R"(<div class="row{0}"><div class="cuda"><div>{1}</div></div><div class="ascend">{2}</div>)"
                         R"(<div class="rules"><div>{3}</div></div></div>)"
                         "\n",
                         hunk.isChanged ? " changed" : "", sourceLines(hunk.before), outputLines(hunk.after), rules);
  }

  /// Where lines were edited one for one, each gets its own row and rules.
  std::string changedRow(const Hunk &hunk) {
    const std::size_t count = hunk.before.end - hunk.before.begin;
    if (count != hunk.after.end - hunk.after.begin) return row(hunk, rulesOf(hunk.before));
    std::string html;
    for (std::size_t i = 0; i < count; ++i) {
      const Hunk line = partOf(hunk, i, i + 1);
      if (origins_[line.after.begin] == 0) origins_[line.after.begin] = line.before.end;
      html += row(line, rulesOf(line.before));
    }
    return html;
  }

  static Hunk partOf(const Hunk &hunk, std::size_t from, std::size_t to) {
    return {hunk.isChanged,
            {hunk.before.begin + from, hunk.before.begin + to},
            {hunk.after.begin + from, hunk.after.begin + to}};
  }

  std::string unchangedRows(const Hunk &hunk) const {
    const std::size_t count = hunk.before.end - hunk.before.begin;
    const auto marked = diagnostics_.upper_bound(hunk.before.begin);
    if (count <= 4 * kContextLines || (marked != diagnostics_.end() && marked->first <= hunk.before.end))
      return row(hunk, "");
    return row(partOf(hunk, 0, kContextLines), "") + "<details class=\"fold\"><summary>" +
           std::to_string(count - 2 * kContextLines) + " unchanged lines</summary>" +
           row(partOf(hunk, kContextLines, count - kContextLines), "") + "</details>" +
           row(partOf(hunk, count - kContextLines, count), "");
  }

  const OutputFile &file_;
  const std::size_t number_;
  const std::string source_;
  const std::vector<std::string_view> before_, after_;
  std::vector<unsigned> origins_; ///< For each line of the output, the source's line, or 0.
  std::multimap<std::size_t, const Diagnostic *> diagnostics_;
  std::multimap<std::size_t, const EditNote *> notes_; ///< Those not shown yet.
};

} // namespace

std::vector<std::optional<unsigned>> generatedOrigins(const OutputFile &file) {
  const std::vector<std::string_view> lines = bareLines(file.bytes);
  std::vector<std::optional<unsigned>> origins(lines.size());
  for (const GeneratedCode &kernel : file.provenance.kernels) {
    const std::vector<std::string_view> code = bareLines(kernel.text);
    const std::size_t first = std::ranges::search(lines, code).begin() - lines.begin();
    for (std::size_t i = 0; first + i < lines.size(); ++i) {
      origins[first + i] = i < kernel.sourceLines.size() ? kernel.sourceLines[i] : 0;
      if (i >= code.size() && lines[first + i] == "}") break; // The launcher follows, down to its closing brace.
    }
  }
  return origins;
}

std::string lineAnchor(std::size_t number, unsigned line) { return llvm::formatv("f{0}-{1}", number, line); }

std::string sideBySide(const OutputFile &file, std::size_t number, const std::vector<Diagnostic> &diagnostics) {
  return FileView(file, number, diagnostics).print();
}

} // namespace cu2asc
