#include "translator/project/CompilationDatabase.h"

#include "common/Files.h"
#include "translator/frontend/Tokens.h"
#include "translator/project/Inputs.h"

#include <clang/Tooling/JSONCompilationDatabase.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/StringSaver.h>

namespace cu2asc {
namespace fs = std::filesystem;
namespace {

constexpr int kMaxOptionFileDepth = 8;

struct Entry {
  fs::path source;
  std::vector<fs::path> includeFolders;
  std::map<std::string, std::string> definitions; ///< By name.
};

std::string macroName(const std::string &definition) { return definition.substr(0, definition.find_first_of("=(")); }

/// The value of the option at `index`, written `-Ix`, `-I x` or `--long=x`; `index` moves to its last word.
std::optional<std::string> takeValue(const std::vector<std::string> &words, size_t &index,
                                     std::initializer_list<llvm::StringRef> spellings) {
  for (const llvm::StringRef spelling : spellings) {
    llvm::StringRef rest = words[index];
    if (!rest.consume_front(spelling)) continue;
    if (rest.empty()) return index + 1 < words.size() ? std::optional(words[++index]) : std::nullopt;
    if (rest.consume_front("=") || !spelling.starts_with("--")) return rest.str();
  }
  return std::nullopt;
}

/// The toolkit's own headers must not be found before ours.
bool isToolkit(const fs::path &folder) {
  std::error_code ignored;
  return fs::exists(folder / "cuda_runtime.h", ignored) && fs::exists(folder / "crt", ignored);
}

void readOptions(const std::vector<std::string> &words, const fs::path &folder, Entry &entry, int depth = 0) {
  for (size_t index = 0; index < words.size(); ++index) {
    if (const auto paths =
            takeValue(words, index, {"-I", "-isystem", "-iquote", "--include-path", "--system-include"})) {
      for (const llvm::StringRef path : llvm::split(*paths, ','))
        if (!isToolkit(folder / path.str())) entry.includeFolders.push_back((folder / path.str()).lexically_normal());
    } else if (const auto definition = takeValue(words, index, {"-D", "--define-macro"})) {
      entry.definitions[macroName(*definition)] = *definition;
    } else if (const auto name = takeValue(words, index, {"-U", "--undefine-macro"})) {
      entry.definitions.erase(*name);
    } else if (const auto forced = takeValue(words, index, {"-include", "--pre-include"})) {
      if (!fs::path(*forced).filename().string().starts_with("cmake_pch"))
        throw std::runtime_error("the command for " + entry.source.string() + " includes " + *forced +
                                 ", which has to be an #include instead");
    } else if (const auto file = takeValue(words, index, {"@", "--options-file", "-optf"})) {
      const std::optional<std::string> text = depth < kMaxOptionFileDepth ? readFile(folder / *file) : std::nullopt;
      if (!text) throw std::runtime_error("cannot read the options in " + (folder / *file).string());
      llvm::BumpPtrAllocator memory;
      llvm::StringSaver saver(memory);
      llvm::SmallVector<const char *> inner;
      llvm::cl::TokenizeGNUCommandLine(*text, saver, inner);
      readOptions({inner.begin(), inner.end()}, folder, entry, depth + 1);
    }
  }
}

std::vector<Entry> readEntries(const fs::path &path, const std::vector<fs::path> &chosen) {
  const std::optional<std::string> text = fs::is_regular_file(path) ? readFile(path) : std::nullopt;
  if (!text) throw std::runtime_error("cannot read this file");
  if (!nlohmann::json::accept(*text)) throw std::runtime_error("this is not JSON");
  std::string complaint;
  const auto database = clang::tooling::JSONCompilationDatabase::loadFromBuffer(
      *text, complaint, clang::tooling::JSONCommandLineSyntax::Gnu);
  if (!database) throw std::runtime_error(complaint);
  std::vector<Entry> entries;
  for (const clang::tooling::CompileCommand &command : database->getAllCompileCommands()) {
    const fs::path folder = path.parent_path() / command.Directory;
    Entry entry{(folder / command.Filename).lexically_normal()};
    const auto holdsEntry = [&](const fs::path &input) {
      return isWithin(fs::weakly_canonical(fs::absolute(entry.source)), fs::weakly_canonical(fs::absolute(input)));
    };
    if (!chosen.empty() && llvm::none_of(chosen, holdsEntry)) continue;
    readOptions(command.CommandLine, folder, entry);
    entries.push_back(std::move(entry));
  }
  if (entries.empty()) throw std::runtime_error("it lists none of the program's sources");
  return entries;
}

/// Whether any file that the entry's source reaches by a quoted or searched `#include` could mention the name.
bool mayMention(const Entry &entry, const std::string &name) {
  std::set<fs::path> seen;
  for (std::vector<fs::path> pending = {entry.source}; !pending.empty();) {
    const fs::path path = pending.back();
    pending.pop_back();
    if (!fs::is_regular_file(path) || !seen.insert(fs::canonical(path)).second) continue;
    const std::string text = readFile(path).value_or("");
    const Tokens tokens(text);
    if (llvm::any_of(tokens.all(), [&](const SourceToken &token) {
          return token.text == name || (name == "NDEBUG" && token.text == "assert");
        }))
      return true;
    for (const Directive &directive : tokens.directives()) {
      pending.push_back(path.parent_path() / includedName(tokens, directive));
      for (const fs::path &folder : entry.includeFolders) pending.push_back(folder / includedName(tokens, directive));
    }
  }
  return false;
}

/// A program has one set of macros, so a source that lacks one, or gives it another value, must not use it.
void mergeDefinitions(const std::vector<Entry> &entries, Program &flags) {
  std::set<std::string> names;
  for (const Entry &entry : entries)
    for (const std::string &name : llvm::make_first_range(entry.definitions)) names.insert(name);
  for (const std::string &given : flags.definitions) names.erase(macroName(given));
  for (const std::string &name : names) {
    const auto definitionIn = [&](const Entry &entry) {
      return entry.definitions.contains(name) ? entry.definitions.at(name) : "";
    };
    const bool agree =
        llvm::all_of(entries, [&](const Entry &entry) { return definitionIn(entry) == definitionIn(entries.front()); });
    const Entry *user = agree ? &entries.front() : nullptr;
    for (const Entry &entry : entries) {
      if (agree || !mayMention(entry, name)) continue;
      if (user && definitionIn(*user) != definitionIn(entry))
        throw std::runtime_error(user->source.string() + " and " + entry.source.string() + " define " + name +
                                 " differently");
      user = &entry;
    }
    if (user && !definitionIn(*user).empty()) flags.definitions.push_back(definitionIn(*user));
  }
}

} // namespace

std::optional<Program> readCompilationDatabase(const fs::path &database, Program flags, Diagnostics &diagnostics) {
  std::error_code ignored;
  const fs::path path = fs::is_directory(database, ignored) ? database / "compile_commands.json" : database;
  try {
    const std::vector<Entry> entries = readEntries(path, flags.sources);
    std::erase_if(flags.sources, [](const fs::path &input) { return fs::is_directory(input); });
    for (const Entry &entry : entries) {
      flags.sources.push_back(entry.source);
      for (const fs::path &folder : entry.includeFolders)
        if (!llvm::is_contained(flags.includeFolders, folder)) flags.includeFolders.push_back(folder);
    }
    mergeDefinitions(entries, flags);
    return flags;
  } catch (const std::runtime_error &error) {
    diagnostics.add("invalid-database", {path.string()}, error.what());
    return std::nullopt;
  }
}

} // namespace cu2asc
