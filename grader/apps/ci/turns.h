#pragma once

#include <chrono>
#include <cstddef>
#include <functional>

namespace gridstride::classroom {

using Turn = std::chrono::milliseconds;

// Shares the time among jobs, so that none can use up another's. Each gets an equal part of what is
// left, and what it does not use goes to the rest. `attempt` returns false if the turn was too
// short. Such a job starts afresh after the others, if it can then have a longer turn.
void takeTurns(std::size_t count, const std::function<Turn()>& timeLeft,
               const std::function<bool(std::size_t, Turn)>& attempt);

}  // namespace gridstride::classroom
