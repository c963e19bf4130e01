/// How a source file adds a command to `cu2asc`.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace CLI {
class App;
} // namespace CLI

namespace cu2asc::cli {

/// Runs a command once its options are parsed, with the arguments after `--`, and gives the exit code.
using Action = std::function<int(const std::vector<std::string> &programArguments)>;

struct Command {
  const char *name;
  const char *summary;
  Action (*declareOptions)(CLI::App &app);
};

/// Adds the command; call it to initialise a constant at namespace scope.
bool registerCommand(Command command);

} // namespace cu2asc::cli
