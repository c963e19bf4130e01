#include "tests/differential/generator/Generator.h"

#include "common/Files.h"
#include "tests/differential/generator/Textbook.h"
#include "tests/differential/generator/Writer.h"
#include "tests/harness/Tool.h"

#include <llvm/ADT/StringExtras.h>
#include <regex>

namespace cu2asc::differential {
namespace {

/// A way to hand each `i` below `n = w * h` to one thread. `I` is the index type and `B` the threads in a block.
struct Mapping {
  std::string_view opening, closing, grid;
  bool twoDimensional = false; ///< `x < w` and `y < h` are in scope.
  std::string_view block = "B";
};

// clang-format off
const Mapping kMappings[] = {
  {"const I i = blockIdx.x * blockDim.x + threadIdx.x;\nif (i < n) {\n", "}\n", "(n + B - 1) / B"},
  {"I i = threadIdx.x + blockDim.x * blockIdx.x;\nif (i >= n) return;\n", "", "n / B + 2"},
  {"const I i = blockIdx.x * B + threadIdx.x;\nif (i > 0 && i < n - 1) {\n", "}\n", "(n + B - 1) / B"},
  {"const I i = blockIdx.x * blockDim.x + threadIdx.x + 3;\nif (n <= i) return;\n", "", "(n + B - 1) / B"},
  {"const I i = blockIdx.x * blockDim.x + threadIdx.x;\nif (i < n) {\n", "}\n", "n / B / 2 + 1"},
  {"const I i = blockIdx.x * blockDim.x + threadIdx.x;\n", "", "n / (w < B ? w : B)", false, "w < B ? w : B"},
  {"for (I i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) {\n", "}\n", "1 + n % 7"},
  {"const I stride = gridDim.x * blockDim.x;\nI i = blockIdx.x * blockDim.x + threadIdx.x;\nwhile (i < n) {\n",
   "i += stride;\n}\n", "n / B / 3 + 1"},
  {"for (int k = 0; k < 4; ++k) {\nconst I i = (blockIdx.x * blockDim.x + threadIdx.x) * 4 + k;\nif (i >= n) break;\n", "}\n",
   "n / B / 4 + 1"},
  {"for (int k = 0; k < 3; ++k) {\nconst I i = (blockIdx.x * 3 + k) * blockDim.x + threadIdx.x;\nif (i < n) {\n", "}\n}\n",
   "n / B / 3 + 1"},
  {"const I i = (blockIdx.y * gridDim.x + blockIdx.x) * blockDim.x + threadIdx.x;\nif (i >= n) return;\n", "",
   "dim3(3, n / B / 3 + 1)"},
  {"const I x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;\nif (x < w && y < h) {\n"
   "const I i = y * w + x;\n", "}\n", "dim3((w + 15) / 16, (h + 7) / 8)", true, "dim3(16, 8)"},
  {"const I x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;\n"
   "if (x >= w || y >= h) return;\nconst I i = x * h + y;\n", "", "dim3(w / 5 + 1, h / 3 + 1)", true, "dim3(5, 3)"},
  {"const I x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y;\nif (x >= w - 1) return;\nconst I i = x + w * y;\n", "",
   "dim3((w + B - 1) / B, h)", true},
  {"const I y = blockIdx.x;\nfor (I x = threadIdx.x; x < w; x += blockDim.x) {\nconst I i = y * w + x;\n", "}\n", "h", true},
  {"for (I y = blockIdx.x * blockDim.x + threadIdx.x; y < h; y += gridDim.x * blockDim.x) {\nfor (I x = 0; x < w; ++x) {\n"
   "const I i = y * w + x;\n", "}\n}\n", "2", true},
  {"const I x = blockIdx.x * 8 + threadIdx.x, y = (blockIdx.z * 2 + threadIdx.z) * 6 + blockIdx.y * 2 + threadIdx.y;\n"
   "if (x < w && y < h) {\nconst I i = y * w + x;\n", "}\n", "dim3(w / 8 + 1, 3, h / 12 + 1)", true, "dim3(8, 2, 2)"},
};

// Every buffer has 3 * n + 80 elements.
const std::string_view kOwnIndexes[] = {"i", "i", "i", "i", "i", "i + 5", "2 * i", "3 * i + 1", "n - 1 - i", "n + i"};
const std::string_view kReadIndexes[] = {
  "i", "i", "i", "i", "i + $#", "i + 1", "2 * i + 1", "3 * i", "n - 1 - i", "i + n", "i + w", "i / $#", "i % w", "$#",
  "i > 0 ? i - 1 : 0", "min((int)i + 2, n - 1)", "($i & 0xffffff) % n", "i ^ 1", "threadIdx.x % 64", "blockIdx.x % 64",
};
const std::string_view kPlainPalettes[] = {"f", "f", "f", "f", "i", "i", "fi", "fi", "hf", "ui", "cif", "si", "Bf"};
const std::string_view kRichPalettes[] = {"i", "ui", "fi", "fui", "liu", "qui", "dfi", "hfi", "sci", "Bfi", "iulqscfdhB"};
// clang-format on

/// An element type of a buffer: a scalar, or a struct of Prelude.cu.
struct Element {
  std::string name;
  char fill; ///< How Prelude.cu fills and hashes it.
  std::vector<std::pair<char, std::string>> members;
};

class KernelBuilder {
public:
  explicit KernelBuilder(uint64_t seed) : random_(seed), writer_(random_) {}

  Code build() {
    const int family = random_.below(120);
    const bool isTextbook = family >= 100;
    cooperative_ = family >= 70;
    rich_ = family >= 50 && (!cooperative_ || random_.percent(40));
    types_ = rich_ || cooperative_ ? random_.among(kRichPalettes) : random_.among(kPlainPalettes);
    scope_ = {types_ + "ib", {{'i', "n", false, true}, {'i', "w", false, true}}, rich_ ? kRich : 0u};

    Code code;
    for (int count = isTextbook ? 0 : random_.below(rich_ ? 3 : 2); count > 0; --count) code << deviceFunction();
    Code body = isTextbook ? textbookBody() : cooperative_ ? cooperativeBody() : mapBody();
    code << "__global__ void KERNEL(" << llvm::join(parameters_, ", ") << ") {\n" << std::move(body) << "}\n\n";
    return code << hostFunction();
  }

private:
  char anyType() { return random_.among(types_); }
  static std::string nameOf(char type) { return std::string(typeOf(type).name); }

  Code deviceFunction() {
    const char result = anyType(), other = anyType();
    const std::string name = writer_.freshName("KERNEL_f");
    const Scope inside{scope_.palette, {{'i', "n"}, {other, "q"}, {result, "p", true}}, scope_.abilities, 0, 1};
    Code code{.kind = Code::Kind::Declaration, .name = name};
    code << "__device__ " + nameOf(result) + " " + name + "(" + nameOf(result) + " p, const " + nameOf(other) +
                " &q, int n) {\n";
    code << writer_.statements(random_.below(2), inside);
    if (random_.percent(50))
      code << (Code{.kind = Code::Kind::Statement} << writer_.fill("if ($b) return $T;\n", result, inside));
    calls_.push_back({result, name + "($T, $" + other + ", n)"});
    return code << writer_.fill("return $T;\n}\n\n", result, inside, 3);
  }

  Element anyElement() {
    const char type = anyType();
    if (!random_.percent(20)) return {nameOf(type), type, {{type, ""}}};
    if (type == 'f') return {"float4", 'f', {{'f', ".x"}, {'f', ".y"}, {'f', ".z"}, {'f', ".w"}}};
    if (type == 'i') return {"int2", 'i', {{'i', ".x"}, {'i', ".y"}}};
    if (type == 'h') return {"__half2", 'h', {{'h', ".x"}, {'h', ".y"}}};
    if (type == 'c') return {"uchar3", 'c', {{'c', ".x"}, {'c', ".y"}, {'c', ".z"}}};
    if (type == 's') return {"Record", 'i', {{'i', ".key"}, {'s', ".level"}, {'c', ".flags[0]"}, {'c', ".flags[1]"}}};
    return {nameOf(type), type, {{type, ""}}};
  }

  void addParameter(const std::string &declaration, const std::string &argument) {
    parameters_.push_back(declaration);
    arguments_.push_back(argument);
  }

  /// Gives the argument, which may start part-way into its allocation.
  std::string allocate(const std::string &name, const Element &element) {
    allocations_ += "Buffer " + name + "('" + element.fill + "', (3 * n + 88) * sizeof(" + element.name + "), " +
                    std::to_string(random_.below(1000)) + ");\n";
    const int offset = random_.percent(25) ? 1 + random_.below(7) : 0;
    return "(" + element.name + " *)" + name + ".data" + (offset != 0 ? " + " + std::to_string(offset) : "");
  }

  void offer(const Element &element, const std::string &place, bool writable = false) {
    for (const auto &[type, member] : element.members) scope_.operands.push_back({type, place + member, writable});
  }

  void addScalars() {
    for (const char *name : {"n", "w", "h"}) addParameter(std::string("int ") + name, name);
    const char type = anyType();
    addParameter(nameOf(type) + " scale", std::string(random_.among(typeOf(type).literals)));
    scope_.operands.push_back({type, "scale", false, true});
    scope_.operands.push_back({'i', "(int)blockIdx.x", false, true});
    scope_.operands.push_back({'i', "(int)threadIdx.x"});
    scope_.operands.push_back({'i', "(int)i"});
    scope_.operands.insert(scope_.operands.end(), calls_.begin(), calls_.end());
  }

  void addInput(const std::string &name, bool twoDimensional) {
    const Element element = anyElement();
    addParameter("const " + element.name + (random_.percent(30) ? " *__restrict__ " : " *") + name,
                 allocate(name, element));
    for (int count = 1 + random_.below(2); count > 0; --count) {
      const std::string_view index =
          twoDimensional && random_.percent(40)
              ? random_.among({"x", "y", "x * h + y", "y * (w + 1) + x", "y * w + (w - 1 - x)"})
              : random_.among(kReadIndexes);
      offer(element, name + "[" + std::string(index) + "]");
    }
    inputs_.push_back(scope_.operands.back());
  }

  /// Each thread owns one element of an output, and may read it too. Gives the places to store to at the end.
  std::vector<Operand> addOutput(const std::string &name) {
    const Element element = anyElement();
    const std::string argument = allocate(name, element), index = "[" + std::string(random_.among(kOwnIndexes)) + "]";
    addParameter(element.name + " *" + name, argument);
    reports_ += name + ".report(\"KERNEL " + name + "\");\n";
    if (random_.percent(35)) offer(element, name + index, true);
    if (random_.percent(20)) {
      addParameter(element.name + " *" + name + "Again", argument);
      offer(element, name + "Again" + index, random_.percent(50));
    }
    std::vector<Operand> places;
    for (const auto &[type, member] : element.members) places.push_back({type, name + index + member});
    return places;
  }

  void addAtomicTargets() {
    allocations_ += "Buffer bins('0', (n + 64) * sizeof(int), 0), sums('0', 4 * sizeof(float), 0);\n";
    addParameter("int *bins", "(int *)bins.data");
    addParameter("float *sums", "(float *)sums.data");
    reports_ += "bins.report(\"KERNEL bins\");\nsums.report(\"KERNEL sums\");\n";
    scope_.abilities |= kAtomics | kOwnBin;
  }

  Code variable(char type) {
    const std::string name = writer_.freshName("v");
    Code code{.kind = Code::Kind::Declaration, .name = name};
    code << writer_.fill("$N " + name + " = $T;\n", type, scope_);
    variables_.push_back({type, name, true});
    scope_.operands.insert(scope_.operands.end(), 2, variables_.back());
    return code;
  }

  static bool isReal(char type) { return std::string_view("fdhB").find(type) != std::string_view::npos; }

  /// A cast that is defined for every value.
  static std::string cast(char type, const Operand &value) {
    if (type == value.type) return value.text;
    const bool narrowReal = type == 'h' || type == 'B' || value.type == 'h' || value.type == 'B';
    const bool narrowInteger = isReal(value.type) && (type == 's' || type == 'c');
    return "(" + nameOf(type) + ")" + (narrowInteger ? "(int)" : "") + (narrowReal ? "(float)" : "") + value.text;
  }

  /// Makes `target` depend on `source`, so that neither goes unseen.
  Code mix(const Operand &target, const Operand &source) {
    const std::string update = isReal(target.type) ? random_.among({" += ", " -= "}) : " ^= ";
    Code code{.kind = Code::Kind::Statement};
    return code << writer_.fill(target.text + update + cast(target.type, source) + ";\n", source.type, scope_);
  }

  Code store(const Operand &place, const Operand &variable) {
    const std::string condition = random_.percent(10) ? "if ($b) " : "";
    Code code{.kind = Code::Kind::Statement};
    return code << writer_.fill(condition + place.text + " = " + cast(place.type, variable) + ";\n", place.type,
                                scope_);
  }

  /// Its results are left to the tolerance of `verify`, and out of the hash.
  Code approximateStore() {
    addParameter("float *near", allocate("near", {"float", '0'}));
    reports_ += "near.fetch();\n";
    Code code{.kind = Code::Kind::Statement};
    return code << "near[i] = " << writer_.fill(random_.among(approximatePatterns()), 'f', scope_) << ";\n";
  }

  /// The work for one `i`.
  Code computation(int statements, bool twoDimensional) {
    addScalars();
    addInput("a", twoDimensional);
    if (random_.percent(60)) addInput("b", twoDimensional);
    std::vector<Operand> places = addOutput("out");
    if (rich_ || cooperative_ || random_.percent(30)) std::ranges::copy(addOutput("aux"), std::back_inserter(places));
    if (random_.percent(rich_ || cooperative_ ? 30 : 8)) addAtomicTargets();

    Code code;
    code << variable(cooperative_ ? scope_.tileType : places[0].type);
    for (size_t k = 1; k < std::min<size_t>(places.size(), 3); ++k)
      code << variable(random_.percent(70) ? places[k].type : anyType());
    if (random_.percent(30)) code << variable(anyType());
    inputs_.insert(inputs_.end(), calls_.begin(), calls_.end());
    for (const Operand &input : inputs_) code << mix(random_.among(variables_), input);
    code << writer_.statements(statements, scope_);
    for (size_t k = places.size(); k < variables_.size(); ++k) code << mix(variables_[0], variables_[k]);
    for (size_t k = 0; k < places.size(); ++k) code << store(places[k], variables_[k % variables_.size()]);
    if (types_.find('f') != std::string::npos && random_.percent(20)) code << approximateStore();
    return code;
  }

  Code mapBody() {
    const Mapping mapping = random_.among(kMappings);
    const std::string threads = std::to_string(random_.among({1, 7, 32, 33, 64, 96, 100, 128, 256, 256, 512, 1024}));
    const auto spelled = [&](std::string_view text) { return replaceAll(std::string(text), "B", threads); };
    const std::string index = random_.among({"int", "int", "int", "int", "unsigned", "size_t", "long long"});
    geometry_ = spelled(mapping.grid) + ", " + spelled(mapping.block);
    sizes_.emplace_back(random_.among({1, 2, 7, 8, 9, 31, 33, 63, 64, 65}), random_.among({1, 1, 2, 3, 17}));
    const int height = random_.among({1, 3, 5, 16, !rich_ && random_.percent(20) ? 49 : 2});
    sizes_.emplace_back(random_.among({127, 129, 255, 256, 257, 500, height < 4 ? 4099 : 300}), height);
    if (rich_ || random_.percent(25)) scope_.abilities |= kMayReturn;

    Code code{.text = replaceAll(spelled(mapping.opening), "I ", index + " ")};
    return code << computation(rich_ ? 2 + random_.below(3) : random_.below(4), mapping.twoDimensional)
                << mapping.closing;
  }

  Code cooperativeBody() {
    const int across = random_.among({1, 5, 16, 31, 32, 32, 33, 48, 64, 64, 100, 128, 256});
    const int down = across <= 48 ? random_.among({1, 1, 2, 3, 4}) : 1, threads = across * down;
    const std::string element = nameOf(scope_.tileType = anyType());
    const bool dynamic = random_.percent(30);
    geometry_ = "h, dim3(" + std::to_string(across) + ", " + std::to_string(down) + ")" +
                (dynamic ? ", w * sizeof(" + element + ")" : "");
    sizes_.emplace_back(threads, random_.among({1, 2, 3, 5, threads <= 48 ? 50 : 4}));
    scope_.abilities |= kConverged | kTile | (random_.percent(25) ? kMayReturn : kWarps);

    Code code{.text = "const int kThreads = " +
                      (random_.percent(50) ? std::to_string(threads) : "blockDim.x * blockDim.y") + ";\n"};
    code << (down == 1 ? "const int t = threadIdx.x" : "const int t = threadIdx.y * blockDim.x + threadIdx.x")
         << ", i = blockIdx.x * kThreads + t;\n";
    code << Code{.kind = Code::Kind::Declaration,
                 .text = "const int lane = t % 32, lanes = min(kThreads - (t - lane), 32);\n",
                 .name = "lane"};
    code << Code{.kind = Code::Kind::Declaration,
                 .text = "const unsigned mask = 0xffffffffu >> (32 - lanes);\n",
                 .name = "mask"};
    Code tile{.kind = Code::Kind::Declaration, .name = "tile"};
    if (dynamic)
      tile << "extern __shared__ __align__(8) unsigned char bytes[];\n" + element + " *tile = (" + element +
                  " *)bytes;\n";
    else
      tile << "__shared__ " + element + " tile[" + std::to_string(threads) + "];\n";
    code << (tile << "tile[t] = (" + element + ")t;\n__syncthreads();\n");
    return code << computation(2 + random_.below(4), false);
  }

  Code textbookBody() {
    const Textbook textbook = random_.among(textbookKernels());
    const char type = random_.among({'f', 'f', 'i'});
    const std::string join = random_.among({"sum", "sum", "max", "min"});
    const std::pair<const char *, std::string> words[] = {
        {"TERM",
         random_.among({"a[j]", "a[j]", "a[j] * b[j]", "a[j] * a[j]", "abs(a[j] - b[j])", "(a[j] > 0 ? b[j] : 1)"})},
        {"THREADS", std::to_string(32 << random_.below(5))},
        {"TILE", std::to_string(4 << random_.below(3))},
        {"RADIUS", std::to_string(1 + random_.below(4))},
        {"NEUTRAL", join == "sum"   ? "(E)0"
                    : join == "max" ? "(E)-100"
                                    : "(E)100"},
        {"JOIN", join},
        {"RESULT", random_.percent(40) ? "r" : "$$T"},
        {"E", nameOf(type)}};
    const auto spelled = [&](std::string_view pattern) {
      std::string text(pattern);
      for (const auto &[word, meaning] : words)
        text = std::regex_replace(text, std::regex(std::string("\\b") + word + "\\b"), meaning);
      return text;
    };
    for (const char *name : {"n", "w", "h"}) addParameter(std::string("int ") + name, name);
    const Element input{nameOf(type), type == 'f' ? 'F' : 'I'};
    for (const char *name : {"a", "b"}) addParameter("const " + input.name + " *" + name, allocate(name, input));
    addParameter(input.name + " *out", allocate("out", {input.name, textbook.accumulates ? '0' : type}));
    reports_ += "out.report(\"KERNEL out\");\n";
    geometry_ = spelled(textbook.geometry);
    sizes_.emplace_back(random_.among({1, 7, 31, 33, 64}), random_.among({1, 2, 17, 50}));
    sizes_.emplace_back(random_.among({127, 256, 257, 700}), random_.among({1, 3, 5}));
    const Scope scope{type == 'f' ? "fib" : "ib", {{'i', "w"}, {type, "r"}, {type, "r"}}};
    return writer_.fill(spelled(textbook.body), type, scope, 2);
  }

  Code hostFunction() {
    Code code{.text = "static void KERNEL_launch(int w, int h) {\nconst int n = w * h;\n" + allocations_};
    code << "KERNEL<<<" + geometry_ + ">>>(" + llvm::join(arguments_, ", ") + ");\n" + reports_ +
                "}\n\nstatic void KERNEL_run() {\n";
    for (const auto &[width, height] : sizes_) {
      code << Code{.kind = Code::Kind::Statement,
                   .text = "KERNEL_launch(" + std::to_string(width) + ", " + std::to_string(height) + ");\n"};
    }
    return code << "}\n";
  }

  Random random_;
  Writer writer_;
  bool cooperative_ = false, rich_ = false;
  std::string types_; ///< Of its buffers and variables.
  Scope scope_;
  std::vector<Operand> calls_, inputs_, variables_;
  std::vector<std::string> parameters_, arguments_;
  std::string allocations_, reports_, geometry_;
  std::vector<std::pair<int, int>> sizes_;
};

std::string indented(llvm::StringRef text) {
  std::string result;
  size_t depth = 0;
  for (const llvm::StringRef line : llvm::split(text, '\n')) {
    if (line.starts_with("}")) --depth;
    result += std::string(2 * depth, ' ') + line.str() + "\n";
    if (line.ends_with("{")) ++depth;
  }
  return result;
}

} // namespace

Kernel generateKernel(uint64_t seed) { return {seed, KernelBuilder(seed).build()}; }

std::string kernelName(size_t index) { return "kernel" + std::to_string(index) + "k"; }

std::string programOf(std::span<const Kernel> kernels) {
  static const std::string kPrelude = readFile(test::sourcePath("tests/differential/generator/Prelude.cu")).value();
  std::string program = kPrelude, calls;
  for (size_t index = 0; index < kernels.size(); ++index) {
    program += "\n// Seed " + std::to_string(kernels[index].seed) + "\n";
    program += indented(replaceAll(kernels[index].code.print(), "KERNEL", kernelName(index)));
    calls += "  " + kernelName(index) + "_run();\n";
  }
  return program + "int main() {\n" + calls + "}\n";
}

} // namespace cu2asc::differential
