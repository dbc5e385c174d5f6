#include "tests/timing/measured.h"

#include <algorithm>
#include <cmath>
#include <sstream>
#include <string_view>

#include "base/files.h"
#include "base/text.h"
#include "tests/helpers/source_tree.h"

namespace gridstride::timing {
namespace {

std::vector<std::string> cellsOf(std::string_view line) {
  std::vector<std::string> cells;
  std::istringstream stream{std::string(line)};
  for (std::string cell; std::getline(stream, cell, '\t');) cells.push_back(cell);
  return cells;
}

}  // namespace

std::filesystem::path dataPath(const std::filesystem::path& relative) {
  return test::sourcePath("grader/tests/timing/testdata") / relative;
}

std::vector<Rung> measuredRungs(const std::string& set) {
  const std::string table = readFile(dataPath("h200/ladders/times-" + set + ".tsv"));
  const std::vector<std::string_view> lines = splitLines(table);
  const std::vector<std::string> names = cellsOf(lines.at(0));
  std::vector<Rung> rungs;
  for (const std::string_view line : std::span(lines).subspan(1)) {
    const std::vector<std::string> cells = cellsOf(line);
    const auto cell = [&](const char* name) {
      return cells.at(std::ranges::find(names, name) - names.begin());
    };
    rungs.push_back({cell("file"), cell("job"), cell("rung"), cell("grid"), cell("block"),
                     std::stod(cell("cold_us")) / 1000});
  }
  return rungs;
}

Accuracy::Accuracy(std::span<const Rung> rungs) {
  std::vector<double> errors;
  for (const Rung& rung : rungs) {
    errors.push_back(std::abs(rung.ratio() - 1));
    worstFactor = std::max({worstFactor, rung.ratio(), 1 / rung.ratio()});
    for (const Rung& slower : rungs) {
      if (slower.job != rung.job || slower.measuredMs < 1.2 * rung.measuredMs) continue;
      ++pairs;
      pairsInOrder += slower.modelledMs > rung.modelledMs ? 1 : 0;
    }
  }
  std::ranges::sort(errors);
  medianError = (errors.at((errors.size() - 1) / 2) + errors.at(errors.size() / 2)) / 2;
}

}  // namespace gridstride::timing
