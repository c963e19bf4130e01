#include "runtime/verify/Compare.h"

#include "common/Files.h"

#include <deque>
#include <llvm/Support/MemoryBuffer.h>

namespace cu2asc::verify {
namespace {

namespace fs = std::filesystem;
using world::Observation;
using world::Occasion;

/// Observations with one key show the same memory on the same kind of occasion.
using Key = std::tuple<Occasion, std::uint32_t, std::size_t, std::size_t>;

Key keyOf(const Observation &observation) {
  // A device variable lies wherever its side put it.
  const std::size_t offset = observation.allocation == world::kNoAllocation ? 0 : observation.offset;
  return {observation.occasion, observation.allocation, offset, observation.bytes * observation.rows};
}

/// The numbers of each size's allocations, by host thread in the order that the threads started.
std::map<std::size_t, std::vector<std::uint32_t>> allocationsBySize(const world::Journal &journal) {
  std::vector<world::AllocationEvent> events = journal.allocations;
  std::ranges::sort(events, {},
                    [](const world::AllocationEvent &event) { return std::pair(event.thread, event.index); });
  std::map<std::size_t, std::vector<std::uint32_t>> bySize;
  for (const world::AllocationEvent &event : events)
    if (event.index != world::kNoAllocation) bySize[event.size].push_back(event.index);
  return bySize;
}

/// Finds, for each observation of the original in turn, its counterpart in another run.
class Counterparts {
public:
  Counterparts(const Recording &original, const Recording *run) {
    if (!run) return;
    // Host threads race to allocate, so the order in time can differ from run to run.
    const auto differ = [](const auto &a, const auto &b) { return a.thread != b.thread; };
    if (std::ranges::adjacent_find(original.journal.allocations, differ) != original.journal.allocations.end()) {
      auto wanted = allocationsBySize(original.journal);
      for (const auto &[size, numbers] : allocationsBySize(run->journal))
        if (numbers.size() == wanted[size].size())
          for (const auto [own, originals] : llvm::zip(numbers, wanted[size])) renumbered_[own] = originals;
    }
    for (const Observation &observation : run->journal.observations)
      lists_[keyInOriginal(observation)].push_back(&observation);
  }

  Key keyInOriginal(const Observation &observation) const {
    Key key = keyOf(observation);
    if (const auto found = renumbered_.find(observation.allocation); found != renumbered_.end())
      std::get<std::uint32_t>(key) = found->second;
    return key;
  }

  const Observation *next(const Observation &wanted) {
    std::deque<const Observation *> &list = lists_[keyOf(wanted)];
    // The simulator records at every wait, and the reference only at the first after a kernel has written.
    if (wanted.occasion == Occasion::Synchronization)
      while (list.size() > 1 && list.front()->launches < wanted.launches) list.pop_front();
    if (list.empty()) return nullptr;
    const Observation *found = list.front();
    if (wanted.occasion != Occasion::Synchronization) list.pop_front();
    return found;
  }

private:
  std::map<std::uint32_t, std::uint32_t> renumbered_;
  std::map<Key, std::deque<const Observation *>> lists_;
};

/// Keeps stored contents open for as long as views of them are in use.
class Store {
public:
  explicit Store(fs::path folder) : folder_(std::move(folder)) {}

  std::string_view operator[](const std::string &name) {
    auto file = llvm::MemoryBuffer::getFile((folder_ / name).string(), false, /*RequiresNullTerminator=*/false);
    if (!file) throw std::system_error(file.getError(), "cannot read recorded memory");
    return open_.emplace_back(std::move(*file))->getBuffer();
  }
  std::string_view operator[](const Observation *observation) {
    return observation ? (*this)[observation->contents] : "";
  }

private:
  fs::path folder_;
  std::vector<std::unique_ptr<llvm::MemoryBuffer>> open_;
};

const Recording *pointerTo(const std::optional<Recording> &run) { return run ? &*run : nullptr; }

Agreement worstOf(const std::vector<ArrayComparison> &arrays) {
  return arrays.empty() ? Agreement::Identical : std::ranges::max(arrays, {}, &ArrayComparison::agreement).agreement;
}

class MemoryComparer {
public:
  MemoryComparer(const Recording &original, const Recording &translated, const Reruns &reruns,
                 const Tolerance &tolerance)
      : original_(original), translated_(translated), tolerance_(tolerance), inTranslated_(original, &translated),
        inReruns_{Counterparts(original, pointerTo(reruns.reversed)),
                  Counterparts(original, pointerTo(reruns.rounded[0])),
                  Counterparts(original, pointerTo(reruns.rounded[1]))} {}

  void compareAll(Comparison &comparison) {
    for (const Observation &observation : original_.journal.observations) {
      for (std::size_t i = 0; i < inReruns_.size(); ++i) {
        const Observation *again = inReruns_[i].next(observation);
        again_[i] = again && isStored(*again) ? again : nullptr;
      }
      const Observation *counterpart = inTranslated_.next(observation);
      const bool isResult = observation.writer != 0 && observation.tags != std::string(1, '\0');
      if (!counterpart) {
        if (isResult) comparison.unpaired.push_back(&observation);
        continue;
      }
      if (isResult) comparison.resultBytes += observation.bytes * observation.rows;
      if (counterpart->contents == observation.contents) continue;
      if (!isStored(observation) || !isStored(*counterpart)) {
        comparison.lacksContents = true;
        continue;
      }
      // Programs repeat a launch many times to time it.
      if (!compared_.emplace(observation.contents + observation.tags + counterpart->contents).second) continue;
      for (ArrayComparison &array : compareWithBest(observation, *counterpart))
        if (array.agreement != Agreement::Identical) comparison.memory.push_back({&observation, std::move(array)});
    }
  }

private:
  bool isStored(const Observation &observation) const {
    const fs::path store = original_.settings.store;
    return fs::exists(store / observation.contents) &&
           (observation.tags.size() <= 1 || fs::exists(store / observation.tags));
  }

  std::vector<ArrayComparison> compare(const Observation &observation, const Observation &counterpart) const {
    Store store(original_.settings.store);
    const Versions versions{
        store[&observation], store[&counterpart], store[again_[0]], {store[again_[1]], store[again_[2]]}};
    return compareValues(observation, observation.tags.size() == 1 ? observation.tags : store[observation.tags],
                         versions, tolerance_);
  }

  /// Where launches were fused, split or run in another order, their count does not tell which wait is meant. Then
  /// any wait may show the values, except that the last values have to last.
  std::vector<ArrayComparison> compareWithBest(const Observation &observation, const Observation &counterpart) const {
    std::vector<ArrayComparison> best = compare(observation, counterpart);
    const bool inStep = original_.journal.launches.size() == translated_.journal.launches.size() &&
                        counterpart.launches == observation.launches;
    if (observation.occasion != Occasion::Synchronization || inStep) return best;
    std::set<std::string> tried = {counterpart.contents};
    for (const Observation &other : translated_.journal.observations) {
      if (worstOf(best) <= Agreement::Widened) break;
      if (inTranslated_.keyInOriginal(other) != keyOf(observation) || !isStored(other)) continue;
      const bool isLast = observation.launches == original_.journal.launches.size();
      if ((isLast && other.launches != translated_.journal.launches.size()) || !tried.insert(other.contents).second)
        continue;
      if (std::vector<ArrayComparison> arrays = compare(observation, other); worstOf(arrays) < worstOf(best))
        best = std::move(arrays);
    }
    return best;
  }

  const Recording &original_, &translated_;
  const Tolerance &tolerance_;
  Counterparts inTranslated_;
  std::array<Counterparts, 3> inReruns_;
  std::array<const Observation *, 3> again_{}; ///< The current observation in each rerun.
  std::set<std::string> compared_;
};

std::set<fs::path> writtenFiles(const Recording &run) {
  std::set<fs::path> files;
  for (const fs::directory_entry &entry : fs::recursive_directory_iterator(run.settings.overlay))
    if (entry.is_regular_file()) files.insert(entry.path().lexically_relative(run.settings.overlay));
  return files;
}

} // namespace

Agreement Comparison::agreement() const {
  Agreement worst = exitCodesDiffer ? Agreement::Different : Agreement::Identical;
  for (const MemoryFinding &finding : memory) worst = std::max(worst, finding.array.agreement);
  for (const TextFinding &finding : texts) worst = std::max(worst, finding.text.agreement);
  return worst;
}

bool Comparison::outcomeDiffers() const {
  return exitCodesDiffer ||
         std::ranges::any_of(texts, [](const TextFinding &finding) { return !finding.text.onlyNumbersDiffer; });
}

Comparison compareRuns(const Recording &original, const Recording &translated, const Reruns &reruns,
                       const Tolerance &tolerance) {
  Comparison comparison;
  comparison.exitCodesDiffer = original.ending.code != translated.ending.code;
  MemoryComparer(original, translated, reruns, tolerance).compareAll(comparison);

  const auto addText = [&](std::string name, bool anyLineOrder,
                           llvm::function_ref<std::string(const Recording &)> textOf) {
    const auto again = [&](const std::optional<Recording> &run) { return run ? textOf(*run) : std::string(); };
    const std::array texts = {textOf(original), textOf(translated), again(reruns.reversed), again(reruns.rounded[0]),
                              again(reruns.rounded[1])};
    TextComparison text = compareText({texts[0], texts[1], texts[2], {texts[3], texts[4]}}, tolerance, anyLineOrder);
    if (text.agreement != Agreement::Identical) comparison.texts.push_back({std::move(name), std::move(text)});
  };
  addText("standard output", original.journal.has(world::Notice::DevicePrinted),
          [](const Recording &run) { return run.output; });
  addText("standard error", false, [](const Recording &run) { return run.errors; });
  std::set<fs::path> files = writtenFiles(original);
  files.merge(writtenFiles(translated));
  for (const fs::path &file : files)
    addText("file '/" + file.string() + "'", false,
            [&](const Recording &run) { return readFile(run.settings.overlay / file).value_or("(no such file)"); });
  return comparison;
}

} // namespace cu2asc::verify
