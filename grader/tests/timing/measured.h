#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

// The times that an H200 took over the ladders of testdata/, and how near the model comes to them.
namespace gridstride::timing {

std::filesystem::path dataPath(const std::filesystem::path& relative);

// One launch of a ladder. The rungs of a job compute the same.
struct Rung {
  std::string file, job, name;
  std::string grid, block;  // "24x24x1"
  double measuredMs = 0;
  double modelledMs = 0;

  double ratio() const { return modelledMs / measuredMs; }
};

// `set` is "fit", "held-out" or "fresh". A file's rungs are in the order that it launches them.
std::vector<Rung> measuredRungs(const std::string& set);

struct Accuracy {
  explicit Accuracy(std::span<const Rung> rungs);

  double medianError = 0;  // as a part of the measured time
  double worstFactor = 1;
  // Of one job, and a fifth or more apart on the card.
  int pairs = 0, pairsInOrder = 0;
};

}  // namespace gridstride::timing
