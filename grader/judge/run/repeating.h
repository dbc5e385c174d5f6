#pragma once

#include <sys/types.h>

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "cuda/session.h"

// What lets a program be started again without the user noticing.
namespace gridstride::run {

// Gives each start the same standard input.
class RepeatedInput {
 public:
  // `object` is the bytes of the program. It may take all that is in the grader's own input.
  RepeatedInput(bool inheritStdin, std::string_view object);

  // Not if the program may read what is still to be typed or piped.
  bool possible() const { return possible_; }

  void giveTo(cuda::SessionOptions& options) const;

 private:
  bool possible_ = true;
  off_t start_ = -1;  // in a file
  std::optional<std::string> text_;
};

// Leaves out of a second start's output as many lines as the first has shown.
class RepeatedOutput {
 public:
  RepeatedOutput(std::string output, std::string errorOutput);

  std::string_view unseen(int stream, std::string_view bytes);

  // As times and random numbers do.
  bool differs() const { return differs_; }

 private:
  std::array<std::string, 2> shown_;
  std::array<std::size_t, 2> passed_{};
  bool differs_ = false;
};

}  // namespace gridstride::run
