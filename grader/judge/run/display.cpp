#include "judge/run/display.h"

#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"
#include "base/write_all.h"
#include "judge/report/terminal.h"

namespace gridstride::run {
namespace {

using namespace std::chrono_literals;

bool isFile(int fd) {
  struct stat status = {};
  return fstat(fd, &status) == 0 && S_ISREG(status.st_mode);
}

}  // namespace

Display::Display(int outputFd, int errorFd)
    : streams_{{{outputFd, isFile(outputFd)}, {errorFd, isFile(errorFd)}}},
      terminal_(isatty(errorFd) != 0) {}

void Display::show(int stream, std::string_view bytes) {
  if (bytes.empty()) return;
  clearProgress();
  showedOutput_ = true;
  endedLine_ = bytes.ends_with('\n');
  Stream& to = streams_[stream - 1];
  if (to.isFile) {
    writeAll(to.fd, bytes);
    return;
  }
  to.held += bytes;
  const std::size_t whole = wholeCharacters(to.held).size();
  writeAll(to.fd, printable(std::string_view(to.held).substr(0, whole)));
  to.held.erase(0, whole);
}

void Display::show(const Progress& progress, Clock::time_point now) {
  if (!start_) nextProgress_ = start_.emplace(now) + 2s;
  if (const auto estimate = estimator_.see(progress, now)) {
    clearProgress();
    const char* start = terminal_ && !endedLine_ ? "\n" : "";
    writeAll(streams_[1].fd, start + report::shown(*estimate) + '\n');
    endedLine_ = endedLine_ || (terminal_ && isatty(streams_[0].fd) != 0);
  }
  if (now < nextProgress_ || (terminal_ && !endedLine_)) return;
  nextProgress_ = now + (terminal_ ? 200ms : 10'000ms);
  const std::string line = report::shown(
      msg("run.progress", {{"seconds", (now - *start_) / 1s},
                           {"launch", progress.launch},
                           {"kernel", wholeCharacters(progress.kernel, Progress::kLongestName)},
                           {"done", progress.blocksDone},
                           {"blocks", progress.blocks}}));
  writeAll(streams_[1].fd, terminal_ ? "\r" + line + "\x1b[K" : line + '\n');
  progressShown_ = terminal_;
}

void Display::clearProgress() {
  if (progressShown_) writeAll(streams_[1].fd, "\r\x1b[K");
  progressShown_ = false;
}

void Display::finish() {
  clearProgress();
  for (Stream& stream : streams_) {
    writeAll(stream.fd, printable(stream.held));
    stream.held.clear();
  }
}

}  // namespace gridstride::run
