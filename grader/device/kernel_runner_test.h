#pragma once

#include <cstring>
#include <functional>
#include <numeric>

#include "base/error.h"
#include "device/device.h"
#include "device/ptx/parser.h"
#include "tests/helpers/source_tree.h"
#include "toolchain/compilation.h"

namespace gridstride::device {

// A value as one of Launch::arguments.
template <class Value>
std::vector<std::byte> argumentOf(const Value& value) {
  const auto bytes = std::as_bytes(std::span(&value, 1));
  return {bytes.begin(), bytes.end()};
}

// A file of testdata/, compiled once. Its kernels all take (out, in, n): a new buffer, one that
// holds the ints 0, 1, 2..., and 1000.
class KernelFile {
 public:
  // For a test that sets the first buffer, or looks at it.
  struct Hooks {
    std::function<void(Allocation& out)> before;
    std::function<void()> after;
  };

  KernelFile(const std::string& name, toolchain::Mode mode)
      : KernelFile(toolchain::readSource(test::sourcePath("grader/device/testdata") / name, name),
                   mode) {}
  KernelFile(toolchain::Source source, toolchain::Mode mode) : source_(std::move(source)) {
    const toolchain::Compilation compilation(
        toolchain::findToolkit(), {source_},
        {.headers = {test::sourcePath("grader/device/testdata/async_ptx.cuh")},
         .unconfined = sandbox::Unconfined::GoOn});
    const toolchain::Build build = compilation.ptx(mode);
    if (!build.ok()) throw Error(build.errors[0].message.text());
    module_ = std::make_shared<ptx::Module>(ptx::parse(build.ptx[0]));
    map_ = compilation.sourceMap();
  }

  const std::string& text() const { return source_.text; }

  Program& loadOn(Device& device) const {
    return device.load(
        module_, [&](const std::string& path) { return map_.displayName(path).value_or(""); });
  }

  // On a fresh device, with buffers of that many ints.
  LaunchResult run(const std::string& name, Launch launch, int ints = 1000,
                   const Hooks& hooks = {}) const {
    Device device;
    const Program& program = loadOn(device);
    std::vector<int> numbers(ints);
    std::iota(numbers.begin(), numbers.end(), 0);
    Allocation* out = device.memory().allocate(MemoryKind::Device, 4 * ints, {});
    Allocation* in = device.memory().allocate(MemoryKind::Device, 4 * ints, {});
    in->write(0, std::as_bytes(std::span(numbers)));
    launch.arguments = {argumentOf(out->base()), argumentOf(in->base()), argumentOf(1000)};
    for (const Kernel& kernel : Device::kernels(program)) {
      if (kernel.function->name != name) continue;
      if (hooks.before) hooks.before(*out);
      LaunchResult result = device.run(kernel, launch);
      if (hooks.after) hooks.after();
      return result;
    }
    throw Error("no kernel is called " + name);
  }

 private:
  toolchain::Source source_;
  toolchain::SourceMap map_;
  std::shared_ptr<const ptx::Module> module_;
};

}  // namespace gridstride::device
