#include "tests/differential/generator/Code.h"

#include <algorithm>
#include <llvm/ADT/StringRef.h>

namespace cu2asc::differential {
namespace {

void collectOfType(const Code &node, char type, std::vector<Code> &found) {
  for (const Code &part : node.parts) {
    if (part.kind == Code::Kind::Expression && part.type == type)
      found.push_back(part);
    else
      collectOfType(part, type, found);
  }
}

std::vector<Code> replacements(const Code &node, llvm::StringRef whole) {
  std::vector<Code> found;
  if (node.kind == Code::Kind::Expression) {
    found.push_back({.text = node.simplest});
    collectOfType(node, node.type, found);
  } else if (node.kind == Code::Kind::Statement) {
    found.emplace_back();
    std::ranges::copy_if(node.parts, std::back_inserter(found),
                         [](const Code &part) { return part.kind == Code::Kind::FreeBlock; });
  } else if (node.kind == Code::Kind::Declaration &&
             whole.count(node.name) == llvm::StringRef(node.print()).count(node.name)) {
    found.emplace_back();
  }
  return found;
}

void collectCuts(const Code &node, llvm::StringRef whole, Path &path, std::vector<Cut> &cuts) {
  for (Code &replacement : replacements(node, whole)) {
    const size_t before = node.print().size(), after = replacement.print().size();
    const bool inVain = node.needed && replacement.parts.empty();
    if (after < before && !inVain) cuts.push_back({path, std::move(replacement), before - after});
  }
  for (size_t i = 0; i < node.parts.size(); ++i) {
    path.push_back(i);
    collectCuts(node.parts[i], whole, path, cuts);
    path.pop_back();
  }
}

} // namespace

Code &Code::operator<<(Code part) {
  parts.push_back(std::move(part));
  return *this;
}

std::string Code::print() const {
  std::string printed = text;
  for (const Code &part : parts) printed += part.print();
  return printed;
}

std::vector<Cut> possibleCuts(const Code &root) {
  std::vector<Cut> cuts;
  Path path;
  collectCuts(root, root.print(), path, cuts);
  std::ranges::sort(cuts,
                    [](const Cut &a, const Cut &b) { return std::tie(b.saving, a.path) < std::tie(a.saving, b.path); });
  return cuts;
}

Code &nodeAt(Code &root, const Path &path) {
  Code *node = &root;
  for (const size_t index : path) node = &node->parts[index];
  return *node;
}

std::string replaceAll(std::string text, std::string_view from, std::string_view to) {
  for (size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
    text.replace(at, from.size(), to);
  return text;
}

} // namespace cu2asc::differential
