#include <cstring>

#include "cuda/gpu/driver.h"
#include "cuda/gpu/kernel_worker.h"
#include "tests/differential/machines.h"
#include "tests/differential/operands.h"
#include "toolchain/toolkit.h"

namespace gridstride::differential {
namespace {

Words launch(gpu::KernelWorker& worker, const std::string& symbol, const Form& form,
             const Words& operands) {
  const unsigned threads = threadCount(form);
  Words results(form.outputs.size() * threads);
  const std::uint64_t addresses[] = {worker.allocate(std::span(operands).size_bytes()),
                                     worker.allocate(std::span(results).size_bytes()),
                                     worker.allocate(threads * kScratchPerThread)};
  worker.upload(addresses[0], std::as_bytes(std::span(operands)));
  const std::optional<Finding> fault = worker.launch(
      {symbol, {threads / blockSizeOf(form)}, {blockSizeOf(form)}, 0, asArguments(addresses)});
  if (fault) throw Error(form.name + ": " + fault->message.text());
  const std::vector<std::byte> bytes =
      worker.download(addresses[1], std::span(results).size_bytes());
  std::memcpy(results.data(), bytes.data(), bytes.size());
  return results;
}

}  // namespace

Answers runOnGpu(std::span<const Form> forms, std::uint64_t seed) {
  const std::optional<gpu::Card>& card = gpu::findCard();
  if (!card) throw Error("There is no NVIDIA GPU here.");
  const int architecture = card->architecture >= 90 ? 90 : 75;
  std::vector<Form> possible;
  for (const Form& form : forms) {
    if (form.matrices ? card->architecture == 90 : architectureFor(form) <= architecture)
      possible.push_back(form);
  }
  gpu::KernelWorker worker(/*mustConfine=*/false, toolchain::findToolkit().runtimeFiles);
  Answers answers{card->name, seed};
  for (std::size_t i = 0; i < possible.size(); ++i) {
    // ptxas 13.0 can crash on a module with hundreds of the tensor cores' forms.
    const bool alone = possible[i].matrices.has_value();
    if (alone || i == 0) {
      worker.begin(moduleText(alone ? std::span(&possible[i], 1) : possible, architecture));
    }
    Words results =
        launch(worker, kernelName(alone ? 0 : i), possible[i], operandsFor(possible[i], seed));
    answers.byForm[possible[i].name] = {digestOf(results), std::move(results)};
  }
  return answers;
}

}  // namespace gridstride::differential
