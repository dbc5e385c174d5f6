#pragma once

#include <array>
#include <chrono>
#include <optional>

#include "cuda/protocol/channel.h"
#include "cuda/session.h"
#include "sandbox/process.h"
#include "sandbox/scratch.h"

namespace gridstride::cuda {

// A confined worker, with its socket and its output. It keeps the limits on time and output itself,
// ahead of the sandbox, so that time spent in the simulator does not count and an endless loop can
// still say where it is.
class WorkerProcess : public Transport {
 public:
  explicit WorkerProcess(const SessionOptions& options) : options_(options) {}

  void start(int sharedFile);

  void read(std::span<char> bytes) override;
  void write(std::span<const char> bytes) override;
  bool readMemory(std::uint64_t address, std::span<std::byte> bytes) override;
  bool writeMemory(std::uint64_t address, std::span<const std::byte> bytes) override;

  // Gives the worker a moment to end by itself if `patient`, ends it, and takes the rest of its
  // output. A limit that was kept here is given as the sandbox would give it.
  sandbox::Outcome end(bool patient);

  // After files were added to its working folder.
  void refreshFiles() const { process_->refreshScratch(); }

  // How long the worker has been waited for, which is what the limit on the clock holds.
  std::chrono::nanoseconds waited() const { return waited_; }

  // 1 or 2.
  const std::string& output(int stream) const { return streams_[stream - 1].text; }

 private:
  struct Stream {
    Descriptor pipe;
    std::string text;
  };

  // Takes output and keeps the limits until `fd` is ready. Throws WorkerGone if it is overdue.
  void await(int fd, short events);
  bool drain(int stream);
  void keepLimits();
  void exceed(sandbox::Ending limit);

  const SessionOptions& options_;
  std::optional<sandbox::Scratch> scratch_;
  Descriptor socket_;
  std::array<Stream, 2> streams_;
  std::optional<sandbox::Process> process_;

  std::uint64_t outputBytes_ = 0;
  std::chrono::nanoseconds waited_{0}, nextCheck_{0};
  std::optional<std::chrono::nanoseconds> deadline_;  // of waited_
  std::optional<sandbox::Ending> exceeded_;
  bool interrupting_ = false;  // it has yet to say where it is
};

}  // namespace gridstride::cuda
