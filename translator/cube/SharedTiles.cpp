#include "translator/cube/SharedTiles.h"

#include "translator/ir/Build.h"
#include "translator/ir/Walk.h"

namespace cu2asc::cube {
namespace {

const ir::Object *memoryOf(const Address &address) {
  const ir::Object *object = address.root->object;
  if (object->storage != ir::Storage::Shared && object->storage != ir::Storage::DynamicShared)
    throw NotAProduct{"it indexes a local array"};
  return object->storage == ir::Storage::Shared ? object : nullptr;
}

/// A thread position, and the bytes by which it moves a write.
struct Digit {
  Symbol position;
  Polynomial weight;
};

/// From the heaviest to the lightest. No two threads that differ in them write the same bytes.
std::vector<Digit> digitsOf(IndexSpace &space, const Polynomial &bytes, ir::Type type) {
  std::vector<Digit> digits;
  Polynomial rest = bytes;
  for (const Symbol position : space.gridPositions()) {
    if (space[position].kind != SymbolInfo::Kind::Thread || !bytes.mentions(position)) continue;
    const Digit digit{position, bytes.coefficientOf(position)};
    const auto isLighter = [&](const Digit &other) { return digit.weight.dividedBy(other.weight).has_value(); };
    digits.insert(llvm::find_if(digits, isLighter), digit);
    rest = rest.with(position, 0);
  }
  if (!space.isUniform(rest) || space.gridSplit())
    throw NotAProduct{"a place in a tile depends on more than the thread"};
  Polynomial span = ir::sizeOf(type);
  for (const Digit &digit : llvm::reverse(digits)) {
    space.requireOrder(span, digit.weight);
    span = span + digit.weight * (space[digit.position].first - 1);
  }
  return digits;
}

} // namespace

void SharedTiles::store(IndexSpace &space, const Address &address, const ir::ExprPtr &value,
                        const std::vector<ir::ExprPtr> &path) {
  const Write write{memoryOf(address), address.bytes, value, path};
  space.requireOrder(0, write.bytes);
  if (write.object) space.requireOrder(write.bytes + ir::sizeOf(value->type), write.object->size);
  std::erase_if(writes_, [&](const Write &old) { return old.hasPlaceOf(write) && old.value->type == value->type; });
  writes_.push_back(write);
}

/// The last one that starts at or before the address. It overlaps no other.
const SharedTiles::Write &SharedTiles::findWrite(IndexSpace &space, const Address &address) const {
  const auto startsAfter = [&](const Polynomial &a, const Polynomial &b) {
    return space.provesNotNegative(space.lowest(a) - space.lowest(b));
  };
  const Write *found = nullptr;
  for (const Write &write : writes_) {
    if (write.object == memoryOf(address) && startsAfter(address.bytes, write.bytes) &&
        (!found || startsAfter(write.bytes, found->bytes)))
      found = &write;
  }
  if (!found) throw NotAProduct{"it reads shared memory that was not just written"};
  for (const Write &other : writes_) {
    if (&other == found || other.object != found->object) continue;
    const auto [low, high] =
        startsAfter(other.bytes, found->bytes) ? std::pair(found, &other) : std::pair(&other, found);
    space.requireOrder(space.highest(low->bytes) + ir::sizeOf(low->value->type), space.lowest(high->bytes));
  }
  return *found;
}

ir::ExprPtr SharedTiles::load(IndexSpace &space, const Address &address, const ir::ExprPtr &unknown) const {
  const ir::Type type = unknown->type;
  const Write &write = findWrite(space, address);
  if (write.value->type != type) throw NotAProduct{"a tile is read as another type"};
  const std::vector<Digit> digits = digitsOf(space, write.bytes, type);
  Polynomial rest = address.bytes - write.bytes;
  for (const Digit &digit : digits) rest = rest + digit.weight * Polynomial::of(digit.position);
  ir::Substitution writer;
  for (const Digit &digit : digits) {
    const Polynomial position = rest.partDivisibleBy(digit.weight);
    rest = rest - position * digit.weight;
    space.requireOrder(0, position);
    space.requireOrder(position + 1, space[digit.position].first);
    writer[space[digit.position].value->variable] = space.expressionOf(position);
  }
  if (rest != 0) throw NotAProduct{"no one thread wrote an element of a tile"};
  // Threads that differ in any other position would write to the same element.
  for (const Symbol position : space.gridPositions())
    if (space[position].kind == SymbolInfo::Kind::Thread && !write.bytes.mentions(position))
      space.requireEqual(space[position].first, 1);
  ir::ExprPtr value = write.value;
  for (const ir::ExprPtr &condition : write.path) value = ir::select(condition, value, unknown);
  return ir::substitute(value, writer);
}

void SharedTiles::merge(const SharedTiles &otherwise, std::size_t depth, Chooser choose) {
  std::vector<Write> others = otherwise.writes_;
  for (Write &write : writes_) {
    const auto twin = llvm::find_if(
        others, [&](const Write &other) { return other.hasPlaceOf(write) && other.value->type == write.value->type; });
    write.value = choose(write.value, twin == others.end() ? nullptr : twin->value);
    if (twin == others.end()) continue;
    if (twin->path.size() > write.path.size()) write.path = twin->path;
    others.erase(twin);
  }
  for (const Write &other : others)
    writes_.push_back({other.object, other.bytes, choose(nullptr, other.value), other.path});
  for (Write &write : writes_) write.path.resize(std::min(write.path.size(), depth));
}

} // namespace cu2asc::cube
