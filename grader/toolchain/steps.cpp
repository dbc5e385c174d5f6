#include "toolchain/steps.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <map>

#include "base/text.h"
#include "toolchain/scan.h"

namespace gridstride::toolchain {
namespace {

bool isSetting(std::string_view step) {
  return contains(step, "=") && std::ranges::all_of(before(step, "="), [](unsigned char c) {
           return c == '_' || std::isupper(c) != 0 || std::isdigit(c) != 0;
         });
}

}  // namespace

std::string Steps::bothHalves(const std::filesystem::path& log,
                              const std::filesystem::path& rule) const {
  return fmt::format("({}) >{} 2>&1 &\n{} -MD -MF {} && {} && wait $!", fmt::join(device, " && "),
                     log.native(), host.at(0), rule.native(), host.at(1));
}

std::optional<Steps> readSteps(std::string_view listing) {
  constexpr std::string_view kMark = "#$ ", kWritesId = " --gen_module_id_file";
  std::map<std::string_view, std::string_view> settings;
  Steps steps;
  for (std::string_view line : splitLines(listing)) {
    if (line.starts_with("nvcc warning")) continue;
    if (!line.starts_with(kMark)) return {};
    line.remove_prefix(kMark.size());
    if (isSetting(line)) settings[before(line, "=")] = line;
    if (isSetting(line) || line.starts_with("-- Filter Dependencies")) continue;
    std::string step(trim(line));
    if (const std::size_t at = step.find(kWritesId); at != step.npos) {
      steps.moduleIdFile = before(after(line, "--module_id_file_name \""), "\"");
      step.erase(at, kWritesId.size());
    }
    (step.ends_with(".cpp4.ii\"") ? steps.host : steps.device).push_back(std::move(step));
  }
  if (steps.device.empty() || !steps.device.back().ends_with(".o\"")) return {};
  steps.compiler = steps.device.back().substr(0, steps.device.back().rfind(" -o \""));
  steps.device.pop_back();
  if (steps.host.size() != 2 || steps.device.empty() || steps.moduleIdFile.empty()) {
    // A file of host code is preprocessed apart only for the list of its headers.
    if (!steps.host.empty() || !steps.moduleIdFile.empty()) return {};
    steps.device.clear();
  }
  for (const auto& [name, setting] : settings) steps.environment.emplace_back(setting);
  return steps;
}

std::string moduleId(std::string file, std::size_t index) {
  std::ranges::replace_if(
      file, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  return fmt::format("_{0:08x}_{1}_{2}_{0:08x}", index, file.size(), file);
}

}  // namespace gridstride::toolchain
