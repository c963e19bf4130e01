#include "translator/cases/Npy.h"

#include "translator/cases/Case.h"

#include <llvm/Support/Endian.h>

namespace cu2asc::cases {
namespace {

/// What follows a key of the header's Python dictionary.
llvm::StringRef valueOf(llvm::StringRef header, const std::string &key) {
  for (const char quote : {'\'', '"'})
    if (llvm::StringRef rest = header.split(quote + key + quote).second.ltrim(); rest.consume_front(":"))
      return rest.ltrim();
  throw BadCase("its header has no '" + key + "'");
}

std::vector<std::uint64_t> shapeOf(llvm::StringRef header) {
  llvm::StringRef text = valueOf(header, "shape");
  if (!text.consume_front("(")) throw BadCase("its shape is no tuple");
  std::vector<std::uint64_t> shape;
  while (!(text = text.ltrim(" ,L")).starts_with(")"))
    if (text.consumeInteger(10, shape.emplace_back())) throw BadCase("its shape is no tuple of whole numbers");
  return shape;
}

} // namespace

NpyArray parseNpy(std::string_view file) {
  llvm::StringRef rest = file;
  if (!rest.consume_front("\x93NUMPY") || rest.size() < 6)
    throw BadCase("it is no .npy file; write it with numpy.save");
  const int version = rest[0];
  if (version < 1 || version > 3) throw BadCase("its format has version " + std::to_string(version) + ", not 1 to 3");
  namespace endian = llvm::support::endian;
  const std::size_t headerBytes = version == 1 ? endian::read16le(rest.data() + 2) : endian::read32le(rest.data() + 2);
  rest = rest.drop_front(version == 1 ? 4 : 6);
  if (headerBytes > rest.size()) throw BadCase("it ends within its header");
  const llvm::StringRef header = rest.take_front(headerBytes), data = rest.drop_front(headerBytes);

  NpyArray array;
  llvm::StringRef type = valueOf(header, "descr").substr(1);
  if (type.starts_with(">")) throw BadCase("it is big-endian; convert it with astype");
  const bool isPlain = type.size() > 2 && llvm::StringRef("<|=").contains(type[0]) &&
                       llvm::StringRef("biufV").contains(array.kind = type[1]);
  if (!isPlain || (type = type.drop_front(2)).consumeInteger(10, array.itemBytes) || array.itemBytes == 0)
    throw BadCase("its items are not plain numbers; save structs as view('u1')");

  const std::vector<std::uint64_t> shape = shapeOf(header);
  if (valueOf(header, "fortran_order").starts_with("True") &&
      llvm::count_if(shape, [](std::uint64_t extent) { return extent > 1; }) > 1)
    throw BadCase("it is in Fortran order; save numpy.ascontiguousarray of it");
  std::uint64_t bytes = array.itemBytes;
  for (const std::uint64_t extent : shape) bytes = llvm::SaturatingMultiply(bytes, extent);
  if (bytes != data.size())
    throw BadCase(llvm::formatv("its shape needs {0} bytes of data, and it has {1}", bytes, data.size()));
  array.bytes = data;
  return array;
}

} // namespace cu2asc::cases
