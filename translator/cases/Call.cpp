// Makes the bytes of a call: arguments from formulas, and buffers from files or a seeded generator.
#include "common/Files.h"
#include "translator/cases/Formula.h"
#include "translator/cases/Harness.h"
#include "translator/cases/Npy.h"

#include <llvm/ADT/APFloat.h>
#include <llvm/Support/xxhash.h>
#include <random>

namespace cu2asc::cases {
namespace {

constexpr std::uint64_t kMostBufferBytes = std::uint64_t{1} << 30;

struct Range {
  long double lowest, highest;
};

bool isReal(const Scalar &scalar) { return scalar.kind == Scalar::Float || scalar.kind == Scalar::BFloat; }

Range limitsOf(const Scalar &integer) {
  const long double values = integer.kind == Scalar::Bool ? 2 : std::ldexp(1.0L, 8 * integer.bytes);
  return integer.kind == Scalar::Signed ? Range{-values / 2, values / 2 - 1} : Range{0, values - 1};
}

/// Wide integers stay small, so that sums and products of them do not overflow.
Range defaultRange(const Scalar &scalar) {
  if (isReal(scalar)) return {-1, 1};
  return scalar.bytes == 1 ? limitsOf(scalar) : Range{scalar.kind == Scalar::Signed ? -100.0L : 0.0L, 100};
}

void requireFits(long double value, const Scalar &scalar, const std::string &name) {
  if (isReal(scalar)) return;
  const auto [lowest, highest] = limitsOf(scalar);
  if (!(value >= lowest && value <= highest) || value != std::trunc(value))
    throw BadCase(llvm::formatv("'{0}' takes whole numbers from {1:f0} to {2:f0}", name, static_cast<double>(lowest),
                                static_cast<double>(highest)));
}

std::uint64_t bitsOf(long double value, const Scalar &scalar) {
  if (!isReal(scalar)) return value < 0 ? static_cast<std::int64_t>(value) : static_cast<std::uint64_t>(value);
  if (scalar.bytes == 8) return std::bit_cast<std::uint64_t>(static_cast<double>(value));
  if (scalar.bytes == 4) return std::bit_cast<std::uint32_t>(static_cast<float>(value));
  llvm::APFloat narrow(static_cast<double>(value));
  bool isInexact = false;
  narrow.convert(scalar.kind == Scalar::BFloat ? llvm::APFloat::BFloat() : llvm::APFloat::IEEEhalf(),
                 llvm::APFloat::rmNearestTiesToEven, &isInexact);
  return narrow.bitcastToAPInt().getZExtValue();
}

void store(char *element, const Scalar &scalar, long double value) {
  const std::uint64_t bits = bitsOf(value, scalar);
  std::memcpy(element + scalar.offset, &bits, scalar.bytes);
}

bool matches(const NpyArray &array, const Scalar &scalar) {
  if (array.itemBytes != scalar.bytes) return false;
  if (scalar.kind == Scalar::Float) return array.kind == 'f';
  return array.kind != 'f'; // NumPy has no bfloat16, so such arrays are saved as integers.
}

std::string readArray(const std::filesystem::path &path, const Leaf &pointer) try {
  if (std::error_code error; !std::filesystem::is_regular_file(path, error)) throw BadCase("there is no such file");
  if (std::filesystem::file_size(path) > kMostBufferBytes) throw BadCase("it is larger than the limit of 1 GiB");
  NpyArray array = parseNpy(readFile(path).value_or(""));
  const bool isRaw = array.kind == 'V' || pointer.isUntyped ||
                     (array.kind == 'u' && array.itemBytes == 1 && pointer.fields.size() > 1);
  if (!isRaw && !llvm::all_of(pointer.fields, [&](const Scalar &field) { return matches(array, field); }))
    throw BadCase(llvm::formatv("its type, {0}{1}, is not that of '{2}'; convert it with astype", array.kind,
                                array.itemBytes, pointer.name));
  if (array.bytes.empty() || array.bytes.size() % pointer.elementBytes != 0)
    throw BadCase("it must hold one or more whole elements of '" + pointer.name + "'");
  return std::move(array.bytes);
} catch (const BadCase &problem) {
  throw BadCase("cannot use " + path.string() + ": " + problem.what());
}

class CallMaker {
public:
  CallMaker(const Case &given, const Signature &signature, const Sizes &sizes)
      : given_(given), signature_(signature), sizes_(sizes) {
    for (const Parameter &parameter : signature.parameters)
      for (const Leaf &leaf : parameter.leaves) leaves_[leaf.name] = &leaf;
  }

  Call make() {
    requireKnownNames();
    if (!given_.isEntry) makeShape();
    for (const Parameter &parameter : signature_.parameters) {
      Call::Argument argument{std::string(parameter.bytes, '\0')};
      for (const Leaf &leaf : parameter.leaves) {
        if (leaf.scalar.kind != Scalar::Pointer) {
          const long double value = one(argumentOf(leaf));
          requireFits(value, leaf.scalar, leaf.name);
          store(argument.bytes.data(), leaf.scalar, value);
        } else if (argumentOf(leaf) != "null") {
          argument.bufferAt[leaf.scalar.offset] = bufferFor(ownerOf(leaf));
        }
      }
      call_.arguments.push_back(std::move(argument));
    }
    for (const auto &[name, file] : given_.expected) addExpected(ownerOf(*leaves_.at(name)), file);
    return std::move(call_);
  }

private:
  bool isPointer(const std::string &name) const {
    return leaves_.contains(name) && leaves_.at(name)->scalar.kind == Scalar::Pointer;
  }

  void requireKnownNames() const {
    const std::string known = "; '" + given_.function + "' takes " + llvm::join(llvm::make_first_range(leaves_), ", ");
    for (const std::string &name : llvm::make_first_range(given_.arguments))
      if (!leaves_.contains(name)) throw BadCase("there is no parameter '" + name + "'" + known);
    std::set<std::string> buffers = given_.hostBuffers;
    for (const std::string &name : llvm::make_first_range(given_.ranges)) buffers.insert(name);
    for (const std::string &name : llvm::make_first_range(given_.expected)) buffers.insert(name);
    for (const std::string &name : buffers)
      if (!isPointer(name)) throw BadCase("there is no pointer '" + name + "'" + known);

    std::string missing;
    for (const auto &[name, leaf] : leaves_)
      if (!given_.arguments.contains(name) && (isPointer(name) || !sizes_.contains(name)))
        missing += " --arg " + name + (isPointer(name) ? "=COUNT" : "=VALUE");
    if (!given_.isEntry && given_.grid.empty()) missing += " --grid BLOCKS";
    if (!given_.isEntry && given_.block.empty()) missing += " --block THREADS";
    if (!missing.empty()) throw BadCase("'" + given_.function + "' still needs" + missing);
    const std::set<std::string> used = namesUsed(given_);
    for (const std::string &name : llvm::make_first_range(sizes_))
      if (!used.contains(name) && (!leaves_.contains(name) || given_.arguments.contains(name)))
        throw BadCase("no formula or parameter uses the size '" + name + "'");
    if (given_.isEntry && !(given_.grid + given_.block + given_.sharedBytes).empty())
      throw BadCase("an entry chooses its own grid, block and shared memory");
    if (!given_.isEntry && !given_.hostBuffers.empty()) throw BadCase("only an entry can take host memory");
  }

  std::string argumentOf(const Leaf &leaf) const {
    const auto found = given_.arguments.find(leaf.name);
    return found == given_.arguments.end() ? leaf.name : found->second;
  }

  /// The pointer itself, unless it is given another's name.
  const Leaf &ownerOf(const Leaf &pointer) const {
    const std::string other = argumentOf(pointer);
    if (!isPointer(other) || other == pointer.name) return pointer;
    const std::string next = argumentOf(*leaves_.at(other));
    if (next == "null" || (isPointer(next) && next != other))
      throw BadCase("'" + pointer.name + "' names '" + other + "', which has no buffer of its own");
    return *leaves_.at(other);
  }

  long double one(const std::string &formula) const {
    const std::vector<Number> numbers = evaluate(formula, sizes_);
    if (numbers.size() != 1) throw BadCase("'" + formula + "' must be one value");
    return numbers.front().value;
  }

  static std::uint64_t whole(long double value, std::uint64_t least, std::uint64_t most, const std::string &what) {
    if (value >= least && value <= most && value == std::trunc(value)) return static_cast<std::uint64_t>(value);
    throw BadCase(llvm::formatv("{0} must be a whole number from {1} to {2}", what, least, most));
  }

  void makeShape() {
    for (const auto &[formulas, extents] : {std::pair(&given_.grid, &call_.grid), {&given_.block, &call_.block}}) {
      const std::vector<Number> numbers = evaluate(*formulas, sizes_);
      if (numbers.size() > extents->size()) throw BadCase("'" + *formulas + "' has more than three dimensions");
      for (const auto [number, extent] : llvm::zip(numbers, *extents))
        extent = whole(number.value, 1, INT32_MAX, "each of '" + *formulas + "'");
    }
    if (!given_.sharedBytes.empty()) call_.sharedBytes = whole(one(given_.sharedBytes), 0, INT32_MAX, "shared memory");
  }

  Range rangeOf(const Leaf &pointer, const Scalar &field) const {
    const auto found = given_.ranges.find(pointer.name);
    if (found == given_.ranges.end()) return defaultRange(field);
    const std::vector<Number> ends = evaluate(found->second, sizes_);
    const Range range{ends.front().value, ends.back().value};
    if (ends.size() > 2 ||
        (ends.size() == 2 && !(range.lowest <= range.highest && std::isfinite(range.highest - range.lowest))))
      throw BadCase("the range of '" + pointer.name + "' must be one value, or the lowest and the highest");
    requireFits(range.lowest, field, pointer.name);
    requireFits(range.highest, field, pointer.name);
    return range;
  }

  /// A buffer's first elements are the same at every size, which helps a failure to survive shrinking.
  std::string generate(const Leaf &pointer) const {
    const std::uint64_t count = whole(one(argumentOf(pointer)), 1, kMostBufferBytes / pointer.elementBytes,
                                      "the number of elements of '" + pointer.name + "'");
    std::vector<Range> ranges;
    for (const Scalar &field : pointer.fields) ranges.push_back(rangeOf(pointer, field));
    std::mt19937_64 random(given_.seed ^ llvm::xxh3_64bits(pointer.name));
    std::string bytes(count * pointer.elementBytes, '\0');
    for (std::size_t at = 0; at < bytes.size(); at += pointer.elementBytes)
      for (const auto [field, range] : llvm::zip(pointer.fields, ranges)) {
        const long double share = random() * 0x1p-64L, width = range.highest - range.lowest;
        store(&bytes[at], field,
              !(width > 0)    ? range.lowest
              : isReal(field) ? range.lowest + share * width
                              : std::min(range.lowest + std::floor(share * (width + 1)), range.highest));
      }
    return bytes;
  }

  std::size_t bufferFor(const Leaf &pointer) {
    const std::size_t index = std::ranges::find(call_.buffers, pointer.name, &Buffer::name) - call_.buffers.begin();
    if (index < call_.buffers.size()) return index;
    if (pointer.elementBytes == 0)
      throw BadCase("'" + pointer.name + "' points to no complete type, and can only be null");
    const std::string argument = argumentOf(pointer);
    call_.buffers.push_back({pointer.name, namesFile(argument) ? readArray(argument, pointer) : generate(pointer),
                             given_.hostBuffers.contains(pointer.name)});
    const auto isLikeFirst = [&](const Scalar &field) {
      return field.kind == Scalar::Float && field.bytes == pointer.fields.front().bytes;
    };
    if (!pointer.fields.empty() && llvm::all_of(pointer.fields, isLikeFirst) &&
        pointer.fields.front().bytes >= sizeof(float))
      call_.buffers.back().realBytes = pointer.fields.front().bytes;
    return index;
  }

  void addExpected(const Leaf &pointer, const std::filesystem::path &file) {
    const auto buffer = std::ranges::find(call_.buffers, pointer.name, &Buffer::name);
    if (buffer == call_.buffers.end() || buffer->isOnHost)
      throw BadCase("only a buffer on the device can have an expected result, and '" + pointer.name + "' is none");
    buffer->expected = readArray(file, pointer);
    buffer->expectedFile = file;
    if (buffer->expected->size() != buffer->bytes.size())
      throw BadCase(llvm::formatv("{0} has {1} elements, and '{2}' has {3}", file.string(),
                                  buffer->expected->size() / pointer.elementBytes, pointer.name,
                                  buffer->bytes.size() / pointer.elementBytes));
  }

  const Case &given_;
  const Signature &signature_;
  const Sizes &sizes_;
  std::map<std::string, const Leaf *> leaves_;
  Call call_;
};

} // namespace

Call makeCall(const Case &given, const Signature &signature, const Sizes &sizes) {
  return CallMaker(given, signature, sizes).make();
}

} // namespace cu2asc::cases
