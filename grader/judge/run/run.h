#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "judge/report/result.h"
#include "judge/run/nvcc_options.h"

// `grader run`: builds a whole program and runs it, with every check on.
namespace gridstride::run {

// What is going on, for a display that is told many times a second.
struct Progress {
  static constexpr std::size_t kLongestName = 32;  // of a kernel, as it is shown

  std::string kernel;
  std::uint64_t launch = 0;  // from 1
  std::uint64_t blocksDone = 0, blocks = 0;
};

struct Request {
  std::vector<std::filesystem::path> files;
  NvccOptions nvcc;
  std::vector<std::string> arguments;
  std::vector<std::filesystem::path> dataFiles;  // for it to read, beyond those that it names
  std::filesystem::path directory = ".";         // where its data files are, and its own go
  Backend backend = Backend::Simulator;
  bool profile = false;  // the optimised build, with counters
  bool inheritStdin = false;

  // Past these, code is taken to be endless. Zero means no limit.
  std::uint64_t blockBudget = 600'000'000;  // warp instructions in one block; data adds more
  std::chrono::seconds hostTime{60};        // processor time of the host code

  std::function<void(int stream, std::string_view bytes)> onOutput;
  std::function<void(const Progress&)> onProgress;
};

// Throws Error where the grader cannot: a missing file or GPU, or a limit of its own.
report::Result runProgram(const Request& request);

}  // namespace gridstride::run
