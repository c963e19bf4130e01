#include "translator/cli/Command.h"

#include <CLI/CLI.hpp>
#include <iostream>
#include <map>

namespace cu2asc::cli {
namespace {

constexpr int kExitRefused = 2;
constexpr int kExitInternalError = 70;

std::map<std::string, Command> &commands() {
  static std::map<std::string, Command> registered;
  return registered;
}

int dispatch(std::vector<std::string> arguments) {
  const auto separator = std::ranges::find(arguments, "--");
  const std::vector<std::string> programArguments(separator + (separator != arguments.end()), arguments.end());
  arguments.erase(separator, arguments.end());

  CLI::App app("Translates CUDA into Ascend C, and checks the result on a simulator.", "cu2asc");
  app.set_version_flag("--version", "cu2asc " CU2ASC_VERSION);
  app.require_subcommand(1);
  std::map<const CLI::App *, Action> actions;
  for (const auto &[name, command] : commands()) {
    CLI::App *options = app.add_subcommand(name, command.summary);
    actions[options] = command.declareOptions(*options);
  }
  try {
    std::ranges::reverse(arguments); // CLI11 takes them from the back.
    app.parse(arguments);
  } catch (const CLI::ParseError &error) {
    if (error.get_exit_code() == 0) return app.exit(error);
    std::cerr << "cu2asc: error: " << error.what() << " [usage]\n  fix: run 'cu2asc --help'\n";
    return kExitRefused;
  }
  return actions.at(app.get_subcommands().front())(programArguments);
}

} // namespace

bool registerCommand(Command command) { return commands().emplace(command.name, command).second; }

} // namespace cu2asc::cli

int main(int argc, char **argv) {
  try {
    return cu2asc::cli::dispatch({argv + 1, argv + argc});
  } catch (const std::exception &error) {
    std::cerr << "cu2asc: error: " << error.what() << " [internal-error]\n";
    return cu2asc::cli::kExitInternalError;
  }
}
