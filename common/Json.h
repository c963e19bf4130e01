/// Reads the JSON files that users write. Each function throws `std::runtime_error` with a message for them.
#pragma once

#include <nlohmann/json.hpp>
#include <set>

namespace cu2asc {

/// An object of at most 1 MiB and 16 levels, which may have comments and a byte order mark.
nlohmann::json parseSettings(std::string_view text);

void requireVersion(const nlohmann::json &settings, int version);

/// A misspelt field would otherwise be ignored.
void allowOnly(const nlohmann::json &object, const std::set<std::string> &fields);

/// The library's message, without its error number.
std::string plainMessage(const nlohmann::json::exception &error);

template <class Value> Value fieldOr(const nlohmann::json &object, const std::string &name, Value otherwise) try {
  return object.contains(name) ? object[name].get<Value>() : otherwise;
} catch (const nlohmann::json::exception &error) {
  throw std::runtime_error("in '" + name + "': " + plainMessage(error));
}

} // namespace cu2asc
