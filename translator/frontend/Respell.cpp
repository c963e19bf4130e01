#include "translator/frontend/Respell.h"

namespace cu2asc {
namespace {

/// The offsets of the `chevron` characters in the run of tokens from `index` on, which moves past the run.
std::vector<unsigned> takeRun(const Tokens &tokens, size_t &index, char chevron) {
  std::vector<unsigned> offsets;
  for (; index < tokens.size() && tokens[index].text.find_first_not_of(chevron) == std::string_view::npos; ++index)
    for (unsigned offset = tokens[index].offset; offset < tokens[index].end(); ++offset) offsets.push_back(offset);
  return offsets;
}

/// The three chevrons that close a launch whose configuration starts at `index`; none if it is no launch.
std::vector<unsigned> findClose(const Tokens &tokens, size_t index) {
  const int directive = tokens[index].directive;
  while (index < tokens.size() && tokens[index].text != ";" &&
         (directive < 0 || tokens[index].directive == directive)) {
    const std::vector<unsigned> run = takeRun(tokens, index, '>');
    if (run.size() >= 3) return {run.end() - 3, run.end()};
    if (run.empty()) index = (tokens[index].text == "(" ? tokens.partner(index).value_or(index) : index) + 1;
  }
  return {};
}

/// Moves the three characters together, and what was between them after them.
void join(std::string &text, const std::array<unsigned, 3> &offsets) {
  std::rotate(text.begin() + offsets[0] + 1, text.begin() + offsets[1], text.begin() + offsets[1] + 1);
  std::rotate(text.begin() + offsets[0] + 2, text.begin() + offsets[2], text.begin() + offsets[2] + 1);
}

} // namespace

std::vector<Chevrons> findLaunches(const Tokens &tokens) {
  std::vector<Chevrons> launches;
  for (size_t index = 0; index < tokens.size(); ++index) {
    if (!tokens[index].text.starts_with('<')) continue;
    const bool namesOperator = tokens[index - 1].text == "operator";
    const std::vector<unsigned> open = takeRun(tokens, index, '<');
    if (open.size() != 3 || namesOperator) continue;
    const std::vector<unsigned> close = findClose(tokens, index);
    if (!close.empty()) launches.push_back({{open[0], open[1], open[2]}, {close[0], close[1], close[2]}});
  }
  return launches;
}

std::string respellCuda(std::string text) {
  if (text.find("<<") == std::string::npos && text.find("< < <") == std::string::npos) return text;
  for (const Chevrons &launch : findLaunches(Tokens(text))) {
    join(text, launch.open);
    join(text, launch.close);
  }
  return text;
}

} // namespace cu2asc
