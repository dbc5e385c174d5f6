// A build's part for the host's linker.
#include "base/error.h"
#include "base/files.h"
#include "base/text.h"
#include "toolchain/compilation_run.h"
#include "toolchain/conda_gcc.h"
#include "toolchain/diagnostics.h"
#include "toolchain/harness.h"
#include "toolchain/libraries.h"
#include "toolchain/library_files.h"
#include "toolchain/scan.h"

namespace gridstride::toolchain {

Arguments Compilation::Run::libraries(const LinkOptions& options) const {
  Arguments all;
  for (const std::string& flag : options_.flags) {
    if (contains(flag, "-fopenmp")) all.emplace_back("-fopenmp");
    const bool nvidias = flag.starts_with("-lcu") || flag.starts_with("-ln");
    if (options.runtime.empty() && nvidias && !isLinkedWhenCalled(flag)) all.push_back(flag);
  }
  for (const std::string& name : options_.libraries) all.push_back("-l" + name);
  if (!options.runtime.empty()) {
    all.push_back(fs::absolute(options.runtime));
  } else if (toolkit_.libraryDir.empty()) {
    throw Error("the CUDA toolkit has no libcudart_static.a, which a run on the GPU needs");
  } else {
    append(all, {"-L", toolkit_.libraryDir, "-L", toolkit_.libraryDir / "stubs", "-Xlinker",
                 "-rpath", "-Xlinker", toolkit_.libraryDir, "-lcudart_static"});
  }
  append(all, {"-pthread", "-ldl", "-lrt"});
  return all;
}

// What registers relocatable code with the runtime, as further inputs of the linker.
Arguments Compilation::Run::deviceLinkOf(const Arguments& objects,
                                         const LinkOptions& options) const {
  if (options.runtime.empty()) {
    const fs::path object = makeFolder() / "device-link.o";
    Arguments argv{toolkit_.nvcc, "-ccbin", toolkit_.nvccCompiler, "-dlink", "-o", object};
    append(argv, objectsCode());
    append(argv, objects);
    const sandbox::Outcome outcome = tool(std::move(argv));
    if (!outcome.succeeded()) throw Error("nvlink failed:\n" + firstLines(outcome.out, 10));
    return {object, toolkit_.libraryDir / kDeviceRuntime};
  }
  Arguments ids;
  for (const fs::path object : objects) {
    const fs::path file = fileIn(inWork(object).parent_path(), ".module_id");
    if (!file.empty()) ids.emplace_back(trim(readFile(file)));
  }
  const fs::path source = makeFolder() / "device-link.cpp";
  writeFile(inWork(source), registrationOf(ids));
  return {"-fPIC", source};
}

// The host compiler links, since nvcc would link device code whether or not there is any to link.
void Compilation::Run::link(const Arguments& objects, const LinkOptions& options) {
  const fs::path result = makeFolder() / "student.so";
  const fs::path harness = options.harness.empty()
                               ? fs::path()
                               : buildHarness(toolkit_, options.harness, options_.headers, mode_);
  Arguments argv{toolkit_.nvccCompiler, "-shared", "-Wl,--no-undefined", "-o", result};
  append(argv, withEnvironmentPath(toolkit_.nvccCompiler));
  append(argv, objects);
  if (relocatable_) append(argv, deviceLinkOf(objects, options));
  if (!harness.empty()) argv.push_back(harness);
  append(argv, libraries(options));

  std::vector<fs::path> inputs{harness, options.runtime};
  std::erase(inputs, fs::path());
  // gold takes a third of the time. Where it is missing or fails, the usual linker decides.
  const bool simulated = !options.runtime.empty();
  const auto attempt = [&] {
    Arguments byGold = argv;
    byGold.emplace_back("-fuse-ld=gold");
    const sandbox::Outcome first = tool(simulated ? byGold : argv, inputs);
    return simulated && !first.succeeded() ? tool(argv, inputs) : first;
  };
  sandbox::Outcome outcome = attempt();
  const Arguments called = librariesCalled(toolkit_, outcome.out, options_.forbidden, simulated);
  if (!outcome.succeeded() && !called.empty()) {
    append(argv, called);
    if (simulated) inputs.insert(inputs.end(), called.begin(), called.end());
    outcome = attempt();
  }
  if (outcome.succeeded()) {
    build_.object = inWork(result);
  } else if (const auto use = forbiddenCall(outcome.out, options_.forbidden)) {
    build_.errors = {*use};
  } else if (!stoppedByLimit(outcome)) {
    build_.errors = readLinkerOutput(outcome.out, owner_.map_, harness.native());
  }
}

}  // namespace gridstride::toolchain
