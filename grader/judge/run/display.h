#pragma once

#include <array>
#include <chrono>
#include <optional>
#include <string>

#include "judge/run/estimate.h"
#include "judge/run/run.h"

namespace gridstride::run {

// Shows a running program's output and, once it has run for a while, its progress. Progress goes to
// `errorFd`: on a terminal as one line that is redrawn, elsewhere as a line now and then. An
// estimate for a long run goes there too, as a line of its own.
class Display {
 public:
  using Clock = std::chrono::steady_clock;

  Display(int outputFd, int errorFd);
  Display(const Display&) = delete;
  Display& operator=(const Display&) = delete;
  ~Display() { finish(); }

  // A file gets the very bytes. Anything else may lead to a terminal, and gets them printable.
  void show(int stream, std::string_view bytes);

  void show(const Progress& progress, Clock::time_point now = Clock::now());

  // Takes the progress line away, and shows what was held back.
  void finish();

  bool showedOutput() const { return showedOutput_; }
  bool endedLine() const { return endedLine_; }

 private:
  struct Stream {
    int fd;
    bool isFile;
    std::string held;  // a character that may not be whole yet
  };

  void clearProgress();

  std::array<Stream, 2> streams_;
  bool terminal_;
  bool progressShown_ = false, showedOutput_ = false, endedLine_ = true;
  std::optional<Clock::time_point> start_;
  Clock::time_point nextProgress_;
  Estimator estimator_;
};

}  // namespace gridstride::run
