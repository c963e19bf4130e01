#include "common/Json.h"

namespace cu2asc {

using nlohmann::json;

json parseSettings(std::string_view text) try {
  constexpr std::size_t kMostBytes = 1 << 20;
  constexpr int kMostLevels = 16;
  if (text.size() > kMostBytes) throw std::runtime_error("it is larger than the limit of 1 MiB");
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
    throw std::runtime_error("it is UTF-16; save it as UTF-8");
  std::vector<std::set<std::string>> keys; // Of each open object.
  const auto check = [&](int depth, json::parse_event_t event, const json &parsed) {
    if (event == json::parse_event_t::object_start) keys.emplace_back();
    if (event == json::parse_event_t::object_end) keys.pop_back();
    if (event == json::parse_event_t::key && !keys.back().insert(parsed).second)
      throw std::runtime_error("it gives '" + parsed.get<std::string>() + "' twice");
    if (depth > kMostLevels) throw std::runtime_error("it is nested deeper than the limit of 16 levels");
    return true;
  };
  json settings = json::parse(text, check, /*allow_exceptions=*/true, /*ignore_comments=*/true);
  if (!settings.is_object()) throw std::runtime_error("it must be a JSON object");
  return settings;
} catch (const json::exception &error) {
  throw std::runtime_error(plainMessage(error));
}

void requireVersion(const json &settings, int version) {
  if (!settings.contains("version")) throw std::runtime_error("it needs \"version\": " + std::to_string(version));
  if (settings["version"] != version) throw std::runtime_error("its version is " + settings["version"].dump());
}

void allowOnly(const json &object, const std::set<std::string> &fields) {
  if (!object.is_object()) throw std::runtime_error("expected an object, not " + std::string(object.type_name()));
  for (const auto &item : object.items())
    if (!fields.contains(item.key())) throw std::runtime_error("unknown field '" + item.key() + "'");
}

std::string plainMessage(const json::exception &error) {
  return llvm::StringRef(error.what()).split("] ").second.str();
}

} // namespace cu2asc
