// The review page: each check's verdict, kernels and differences, and then the files.
#include "common/Files.h"
#include "common/Resources.h"
#include "translator/report/Escape.h"
#include "translator/report/Print.h"
#include "translator/report/Results.h"
#include "translator/report/SideBySide.h"

namespace cu2asc {
namespace {

using nlohmann::json;

bool isIn(const SourcePlace &place, const OutputFile &file) {
  return !place.file.empty() && normalPath(place.file) == file.source;
}

std::string element(const std::string &tag, const std::string &inner, const std::string &kind = "") {
  return '<' + tag + (kind.empty() ? "" : " class=\"" + kind + '"') + '>' + inner + "</" + tag + '>';
}

std::string bar(const std::string &label, double share, const std::string &figure) {
  return llvm::formatv(
      R"(<div class="bar"><span>{0}</span><span><i style="width:{1:f1}%"></i></span><span>{2}</span></div>)",
      forMarkup(label), 100 * std::clamp(share, 0.0, 1.0), figure);
}

class Page {
public:
  explicit Page(const std::vector<CheckResult> &results) : results_(results) {
    for (const CheckResult &result : results)
      for (const OutputFile &file : result.files)
        if (!file.source.empty() && llvm::none_of(files_, [&](const OutputFile *shown) {
              return shown->source == file.source && shown->bytes == file.bytes;
            }))
          files_.push_back(&file);
  }

  std::string body() const {
    std::string html;
    for (const CheckResult &result : results_) html += element("section", check(result)) + '\n';
    for (const auto [number, file] : llvm::enumerate(files_)) {
      Diagnostics here;
      for (const CheckResult &result : results_)
        for (const Diagnostic &diagnostic : result.report.diagnostics.all())
          if (isIn(diagnostic.place, *file)) here.add(diagnostic);
      const std::string title =
          forMarkup(fromWorkingFolder(file->source).string() + " → " + file->path.filename().string());
      html += element("section", element("h2", title) + element("div", sideBySide(*file, number, here.all()), "code"));
    }
    return html;
  }

private:
  std::string link(const SourcePlace &place) const {
    if (place.file.empty()) return "";
    const std::string text =
        forMarkup(fromWorkingFolder(place.file).string()) + (place.line == 0 ? "" : ':' + std::to_string(place.line));
    for (const auto [number, file] : llvm::enumerate(files_))
      if (place.line != 0 && isIn(place, *file))
        return "<a href=\"#" + lineAnchor(number, place.line) + "\">" + text + "</a>";
    return text;
  }

  std::string item(const Diagnostic &diagnostic) const {
    const DiagnosticKind &kind = *findDiagnosticKind(diagnostic.id);
    std::string detail = "Cause: " + forMarkup(kind.cause) + "\nFix: " + forMarkup(kind.fix);
    for (const RelatedPlace &related : diagnostic.related)
      detail += '\n' + link(related.place) + ": " + forMarkup(related.message);
    const std::string head = link(diagnostic.place) + ' ' + forMarkup(diagnostic.message) + " [" + kind.id + ']';
    return element("details", element("summary", head) + detail, std::string(toString(kind.severity)));
  }

  /// A remark belongs to the last kernel that starts before it in its file.
  static const KernelReport *kernelOf(const Diagnostic &diagnostic, const Report &report) {
    if (findDiagnosticKind(diagnostic.id)->severity != Severity::Remark) return nullptr;
    const KernelReport *found = nullptr;
    for (const KernelReport &kernel : report.kernels)
      if (kernel.place.file == diagnostic.place.file && kernel.place.line <= diagnostic.place.line &&
          (!found || found->place < kernel.place))
        found = &kernel;
    return found;
  }

  static std::string charts(const KernelRun &run, const json &busy) {
    const std::string cores = run.cores == 1 ? "one core" : "up to " + std::to_string(run.cores) + " cores";
    std::string html = llvm::formatv("<p>{0} launch{1} on {2}: an estimated {3:f1} µs, of which launching takes "
                                     "{4:f1} µs.</p><h4>Local memory of a core</h4>",
                                     run.launches, run.launches == 1 ? "" : "es", cores, run.estimatedMicroseconds,
                                     run.launchMicroseconds);
    const double taken = static_cast<double>(run.localBytes), capacity = std::max<double>(run.localCapacity, 1);
    html += bar("UB", taken / capacity, llvm::formatv("{0:f1} of {1:f0} KiB", taken / 1024, capacity / 1024));
    html += "<h4>Estimated busy time of each pipe, on the last core to finish</h4>";
    static const std::map<std::string, std::string> kJobs = {
        {"S", "scalar"},     {"V", "vector"},      {"M", "Cube"},       {"MTE1", "to Cube"},
        {"MTE2", "copy in"}, {"MTE3", "copy out"}, {"FIX", "from Cube"}};
    for (const auto &[pipe, time] : busy.items())
      html += bar(kJobs.contains(pipe) ? pipe + ", " + kJobs.at(pipe) : pipe,
                  time.get<double>() / std::max(run.estimatedMicroseconds - run.launchMicroseconds, 1e-9),
                  llvm::formatv("{0:f2} µs", time.get<double>()));
    return html;
  }

  std::string card(const KernelReport &kernel, const CheckResult &result) const {
    const std::string lowering(toString(kernel.lowering));
    std::string html = element("h3", forMarkup(kernel.name) + ' ' + element("b", lowering, lowering) +
                                         (kernel.isHandWritten ? " <b>hand-written</b> " : " ") +
                                         element("small", link(kernel.place)));
    if (kernel.variants.size() > 1 && !kernel.isHandWritten) {
      std::vector<std::string> entries;
      for (const KernelVariant &variant : kernel.variants) entries.push_back(element("code", forMarkup(variant.entry)));
      html += element("p",
                      "Its launcher takes the first of these that fits the launch: " + llvm::join(entries, ", ") + '.');
    }
    for (const Diagnostic &diagnostic : result.report.diagnostics.all())
      if (kernelOf(diagnostic, result.report) == &kernel) html += item(diagnostic);
    if (kernel.run)
      html += charts(*kernel.run, result.details.value("busy_us", json::object()).value(kernel.name, json::object()));
    return element("article", html);
  }

  /// The array from end to end, darker where more of it differs.
  static std::string mismatchStrip(const json &difference) {
    const std::vector<double> counts = difference.value("map", std::vector<double>());
    const double most = counts.empty() ? 0 : std::ranges::max(counts);
    if (most == 0) return "";
    std::string html;
    for (const double count : counts)
      html += llvm::formatv(R"(<i style="opacity:{0:f2}"></i>)", count == 0 ? 0 : 0.35 + 0.65 * count / most);
    return element("span", html, "strip");
  }

  static std::string differences(const json &all) {
    if (all.empty()) return "";
    std::string rows =
        "<tr><th>Buffer<th>Kernel<th>Launch<th>Differing<th>First at<th>Expected<th>Translation<th>Where in the buffer";
    for (const json &difference : all) {
      rows += "<tr>";
      for (const char *field : {"buffer", "kernel", "launch", "count", "index", "expected", "actual"})
        rows += element("td", forMarkup(difference[field].is_string() ? difference[field].get<std::string>()
                                                                      : difference[field].dump()));
      rows += element("td", mismatchStrip(difference));
    }
    return "<h3>Differences</h3>" + element("table", rows);
  }

  std::string check(const CheckResult &result) const {
    const Report &report = result.report;
    std::string html = element(
        "h2", forMarkup(result.name) + ' ' +
                  element("b", std::string(toString(report.verdict)), exitCode(report.verdict) == 0 ? "good" : "bad"));
    if (report.verdict == Verdict::Translated)
      html +=
          "<p>Nothing has been run. <code>cu2asc verify --html</code> adds results, UB use and estimated times.</p>";
    if (report.verdict == Verdict::Equivalent)
      html += llvm::formatv("<p>{0} bytes of results were compared. The worst relative error is {1:e1}.</p>",
                            result.details.value("compared_bytes", std::uint64_t{0}),
                            result.details.value("worst_error", 0.0));
    for (const Diagnostic &diagnostic : report.diagnostics.all())
      if (!kernelOf(diagnostic, report)) html += item(diagnostic);
    html += differences(result.details.value("differences", json::array()));
    std::string cards;
    for (const KernelReport &kernel : report.kernels) cards += card(kernel, result);
    return html + element("div", cards, "kernels");
  }

  const std::vector<CheckResult> &results_;
  std::vector<const OutputFile *> files_;
};

} // namespace

std::string reviewPage(const std::vector<CheckResult> &results) {
  const std::string frame = readFile(sharePath("runtime/review/page.html")).value();
  const auto [top, bottom] = llvm::StringRef(frame).split("<!-- sections -->");
  return top.str() + Page(results).body() + bottom.str();
}

} // namespace cu2asc
