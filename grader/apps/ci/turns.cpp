#include "apps/ci/turns.h"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

namespace gridstride::classroom {

void takeTurns(std::size_t count, const std::function<Turn()>& timeLeft,
               const std::function<bool(std::size_t, Turn)>& attempt) {
  std::vector<Turn> longest(count, Turn::min());
  std::vector<std::size_t> waiting(count);
  std::iota(waiting.begin(), waiting.end(), 0);
  while (!waiting.empty()) {
    const std::vector<std::size_t> round = std::exchange(waiting, {});
    for (std::size_t i = 0; i < round.size(); ++i) {
      const std::size_t job = round[i];
      const Turn turn = std::max(timeLeft(), Turn(0)) / static_cast<Turn::rep>(round.size() - i);
      if (turn <= longest[job]) continue;
      longest[job] = turn;
      if (!attempt(job, turn)) waiting.push_back(job);
    }
  }
}

}  // namespace gridstride::classroom
