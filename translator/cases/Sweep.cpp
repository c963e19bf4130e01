#include "translator/cases/Sweep.h"

namespace cu2asc::cases {

std::vector<Sizes> awkwardSizes(const Sizes &given, const std::set<std::int64_t> &blockSizes) {
  std::set<std::int64_t> values = {1, 7, 33};
  for (const std::int64_t block : blockSizes) values.insert({std::max<std::int64_t>(block - 1, 1), block + 1});
  std::vector<Sizes> all;
  const auto add = [&](const Sizes &sizes) {
    if (sizes != given && !llvm::is_contained(all, sizes)) all.push_back(sizes);
  };
  for (const std::string &name : llvm::make_first_range(given))
    for (const std::int64_t value : values) {
      Sizes sizes = given;
      sizes[name] = value;
      add(sizes);
    }
  for (const std::int64_t value : {1, 7, 33}) {
    Sizes sizes = given;
    for (std::int64_t &size : llvm::make_second_range(sizes)) size = value;
    add(sizes);
  }
  return all;
}

std::vector<Sizes> largeSizes(const Sizes &given, const std::function<std::size_t(const Sizes &)> &bytesAt) {
  constexpr std::size_t kEnoughBytes = 8 << 20;
  constexpr std::int64_t kMostSize = 1 << 24;
  std::vector<Sizes> all;
  const std::size_t givenBytes = bytesAt(given);
  for (const std::string &name : llvm::make_first_range(given)) {
    Sizes sizes = given;
    for (std::size_t bytes = givenBytes; bytes < kEnoughBytes && sizes[name] < kMostSize;) {
      Sizes doubled = sizes;
      doubled[name] *= 2;
      const std::size_t more = bytesAt(doubled);
      if (more <= bytes) break; // It may count repeats, which would only take time.
      sizes = doubled;
      bytes = more;
    }
    if (sizes != given) all.push_back(sizes);
  }
  return all;
}

Sizes shrink(Sizes failing, const std::function<bool(const Sizes &)> &fails) {
  constexpr std::size_t kMostTrials = 48;
  std::set<Sizes> tried;
  for (Sizes before; std::exchange(before, failing) != failing;) {
    for (auto &[name, size] : failing) {
      // A bisection that tries 1 first. Failures need not be monotonic, so this finds a small size and not the least.
      for (std::int64_t passes = 0; passes + 1 < size && tried.size() < kMostTrials;) {
        Sizes smaller = failing;
        smaller[name] = passes == 0 ? 1 : passes + (size - passes) / 2;
        (tried.insert(smaller).second && fails(smaller) ? size : passes) = smaller[name];
      }
    }
  }
  return failing;
}

} // namespace cu2asc::cases
