#include "cuda/libraries/numerics/numerics.h"

#include <map>

#include "cuda/libraries/numerics/arrays.h"
#include "cuda/libraries/numerics/routines.h"

namespace gridstride::library {
namespace {

class EigenNumerics final : public Numerics {
 public:
  bool compute(const Task& task) override try {
    if (task.job.routine == Routine::Transform) {
      computeTransform(task, transforms_);
    } else if (task.job.routine == Routine::RandomNumbers) {
      drawNumbers(task, generators_[task.job.draw.generator]);
    } else {
      computeAlgebra(task);
    }
    return true;
  } catch (const Senseless&) {
    return false;
  }

  std::size_t generatorCount() const override { return generators_.size(); }
  void forgetGenerator(Word generator) override { generators_.erase(generator); }

 private:
  LineTransforms transforms_;
  std::map<Word, Generator> generators_;
};

}  // namespace
}  // namespace gridstride::library

gridstride::library::Numerics* gridstrideMakeNumerics() {
  return new gridstride::library::EigenNumerics;
}
