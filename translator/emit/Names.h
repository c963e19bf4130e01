/// Hands out identifiers that clash neither with each other nor with the target's.
#pragma once

#include <set>
#include <string>

namespace cu2asc::emit {

class Names {
public:
  /// The wish itself if it is free, else something like it.
  std::string take(std::string wish);
  void reserve(std::string name) { taken_.insert(std::move(name)); }
  void release(const std::string &name) { taken_.erase(name); }

private:
  std::set<std::string> taken_;
};

/// "add_bias" gives "AddBias".
std::string upperCamel(std::string_view name);

} // namespace cu2asc::emit
