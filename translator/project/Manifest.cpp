#include "translator/project/Manifest.h"

#include "common/Files.h"
#include "translator/report/Print.h"

#include <llvm/Support/SHA256.h>

namespace cu2asc {
namespace fs = std::filesystem;
namespace {

constexpr int kManifestVersion = 1;

Lowering loweringOf(const nlohmann::json &entry) {
  const std::optional<Lowering> lowering = parseLowering(entry.at("lowering").get<std::string>());
  if (!lowering) throw std::runtime_error("unknown lowering " + entry.at("lowering").dump());
  return *lowering;
}

Manifest parseManifest(const nlohmann::json &json) {
  if (json.at("version") != kManifestVersion) throw std::runtime_error("its version is " + json.at("version").dump());
  Manifest manifest;
  manifest.program.sources = json.at("sources").get<std::vector<fs::path>>();
  manifest.program.includeFolders = json.at("include_folders").get<std::vector<fs::path>>();
  json.at("definitions").get_to(manifest.program.definitions);
  json.at("target").get_to(manifest.program.target);
  json.at("cuda_arch").get_to(manifest.program.cudaArch);
  json.at("files").get_to(manifest.hashes);
  for (const auto &[name, hash] : manifest.hashes)
    if (fs::path(name).is_absolute() || llvm::is_contained(fs::path(name), ".."))
      throw std::runtime_error("'" + name + "' is outside the folder");
  for (const nlohmann::json &entry : json.at("kernels")) {
    KernelReport kernel{entry.at("name"), {entry.at("file"), entry.at("line"), entry.at("column")}, loweringOf(entry)};
    for (const nlohmann::json &variant : entry.value("variants", nlohmann::json::array()))
      kernel.variants.push_back({variant.at("entry"), loweringOf(variant)});
    kernel.isHandWritten = entry.value("hand_written", false);
    manifest.kernels.push_back(std::move(kernel));
  }
  return manifest;
}

} // namespace

std::string contentHash(std::string_view bytes) {
  return llvm::toHex(llvm::SHA256::hash(llvm::arrayRefFromStringRef(bytes)), /*LowerCase=*/true);
}

std::string manifestText(const Manifest &manifest) {
  return jsonText({{"version", kManifestVersion},
                   {"sources", manifest.program.sources},
                   {"include_folders", manifest.program.includeFolders},
                   {"definitions", manifest.program.definitions},
                   {"target", manifest.program.target},
                   {"cuda_arch", manifest.program.cudaArch},
                   {"kernels", toJson(Report{.kernels = manifest.kernels}).at("kernels")},
                   {"files", manifest.hashes}});
}

std::optional<Manifest> readManifest(const fs::path &folder, Diagnostics &diagnostics) {
  const std::optional<std::string> text = readFile(folder / kManifestName);
  if (!text) return std::nullopt;
  try {
    return parseManifest(nlohmann::json::parse(*text));
  } catch (const std::exception &error) {
    diagnostics.add("invalid-manifest", {(folder / kManifestName).string()},
                    std::string("cannot use this manifest: ") + error.what());
    return std::nullopt;
  }
}

} // namespace cu2asc
