#include "translator/check/Installation.h"

#include "common/Files.h"

#include <algorithm>
#include <llvm/Support/FileSystem.h>

namespace cu2asc {
namespace fs = std::filesystem;
namespace {

/// An installation keeps most files under a folder named after the processor, and may link to them from its root.
constexpr const char *kPlatformFolders[] = {"", "x86_64-linux", "aarch64-linux"};

constexpr const char *kCompilers[] = {"bin/bisheng", "ccec_compiler/bin/bisheng", "compiler/ccec_compiler/bin/bisheng",
                                      "tools/bisheng_compiler/bin/bisheng"};

// Those under asc/ are CANN 9's and those under ascendc/ are CANN 8's, which later releases keep in part.
constexpr const char *kIncludeFolders[] = {"asc",
                                           "asc/include",
                                           "asc/include/basic_api",
                                           "asc/include/adv_api",
                                           "asc/include/c_api",
                                           "asc/include/utils",
                                           "asc/impl/basic_api",
                                           "asc/impl/adv_api",
                                           "asc/impl/c_api",
                                           "asc/impl/utils",
                                           "ascendc/include/basic_api",
                                           "ascendc/include/basic_api/interface",
                                           "ascendc/include/basic_api/impl",
                                           "ascendc/include/highlevel_api",
                                           "include",
                                           "tools/cpudebug/include",
                                           "tools/tikicpulib/lib/include"};

bool isFolder(const fs::path &path) { return llvm::sys::fs::is_directory(path.string()); }

fs::path defaultRoot() {
  for (const char *variable : {"ASCEND_HOME_PATH", "ASCEND_TOOLKIT_HOME"}) {
    if (const char *value = std::getenv(variable); value != nullptr && *value != 0) return value;
  }
  return isFolder("/usr/local/Ascend/cann") ? "/usr/local/Ascend/cann" : "/usr/local/Ascend/ascend-toolkit/latest";
}

} // namespace

std::optional<CannInstallation> findCann(fs::path root, Diagnostics &diagnostics) {
  if (root.empty()) root = defaultRoot();
  if (!isFolder(root)) {
    diagnostics.add("cann-not-found", {}, "there is no CANN installation at '" + root.string() + "'");
    return std::nullopt;
  }
  CannInstallation cann{fs::canonical(root)};
  bool readsAscFiles = false;
  for (const char *platform : kPlatformFolders) {
    const fs::path base = cann.root / platform;
    readsAscFiles = readsAscFiles || isFolder(base / "asc");
    for (const char *folder : kIncludeFolders) {
      if (isFolder(base / folder)) cann.includeFolders.push_back(base / folder);
    }
    for (const char *compiler : kCompilers) {
      if (cann.compiler.empty() && llvm::sys::fs::can_execute((base / compiler).string()))
        cann.compiler = base / compiler;
    }
  }
  if (!readsAscFiles) cann.compiler.clear();
  if (!cann.compiler.empty()) return cann;

  for (const char *header : {"kernel_operator.h", "kernel_log.h", "stub_def.h"}) {
    const auto holdsHeader = [&](const fs::path &folder) { return llvm::sys::fs::exists((folder / header).string()); };
    if (std::ranges::any_of(cann.includeFolders, holdsHeader)) continue;
    diagnostics.add("cann-not-found", {},
                    "'" + root.string() + "' has neither an Ascend C compiler nor the header " + header);
    return std::nullopt;
  }
  cann.hasOlderAcl = std::ranges::any_of(cann.includeFolders, [](const fs::path &folder) {
    const auto text = readFile(folder / "acl/acl_rt.h");
    return text && text->find("aclrtDevAttr") == std::string::npos;
  });
  return cann;
}

} // namespace cu2asc
