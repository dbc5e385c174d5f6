// Records a card's answers and compares the simulator with them; see docs/instructions.md.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/files.h"
#include "tests/differential/comparison.h"
#include "tests/differential/machines.h"
#include "tests/differential/tensor_forms.h"

namespace gridstride::differential {
namespace {

constexpr std::string_view kUsage =
    R"(differential record SEED    run every form on the GPU, and print all its results
differential compact FILE   print such a record with only a digest for each exact form
differential compare FILE   run a record's forms on the simulator, and show where they differ
differential ptx            print the kernels
With --tensor, each is for the forms of the tensor cores.
)";

int compare(std::span<const Form> forms, const Answers& answers) {
  const std::vector<std::string> mismatches = findMismatches(forms, answers);
  const auto tried = std::ranges::count_if(
      forms, [&](const Form& form) { return answers.byForm.contains(form.name); });
  fmt::print("{}{} of {} forms differ from the {}; {} more have no answer.\n",
             fmt::join(mismatches, ""), mismatches.size(), tried, answers.card,
             forms.size() - tried);
  return mismatches.empty() ? 0 : 1;
}

int run(std::vector<std::string> words) {
  const std::vector<Form> forms = std::erase(words, "--tensor") != 0 ? tensorForms() : allForms();
  const auto is = [&](std::string_view command, std::size_t size) {
    return words.size() == size && words.front() == command;
  };
  if (is("compare", 2)) return compare(forms, parseAnswers(readFile(words[1])));
  if (is("record", 2)) {
    fmt::print("{}", toText(runOnGpu(forms, std::stoull(words[1]))));
  } else if (is("compact", 2)) {
    fmt::print("{}", toText(compacted(parseAnswers(readFile(words[1])), forms)));
  } else if (is("ptx", 1)) {
    fmt::print("{}", moduleText(forms, 90));
  } else {
    fmt::print(stderr, "{}", kUsage);
    return 2;
  }
  return 0;
}

}  // namespace
}  // namespace gridstride::differential

int main(int argc, char** argv) {
  try {
    return gridstride::differential::run({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 2;
  }
}
