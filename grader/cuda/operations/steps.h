#pragma once

#include "cuda/operations/operation.h"

// What check() and enqueue() do with each kind of operation.
namespace gridstride::cuda {

struct Verdict {
  Status status = Status::Success;
  std::vector<Finding> findings;  // on the call's line
};

Verdict verdictOn(State& state, const Call& call, const Copy& copy);
Verdict verdictOn(State& state, const Call& call, const Fill& fill);
Verdict verdictOn(State& state, const Call& call, const Launch& launch);
Verdict verdictOn(State& state, const Call& call, const LibraryWork& work);

// Of a side that proves not to be memory at all.
Verdict unmapped(const Call& call, const Side& side);

// Each does the work at once, and fills in what it touched. Only a copy can still fail.
Verdict run(State& state, Call& call, const Copy& copy, Work& work);
Verdict run(State& state, Call& call, const Fill& fill, Work& work);
Verdict run(State& state, Call& call, const Launch& launch, Work& work);
Verdict run(State& state, Call& call, const LibraryWork& library, Work& work);

}  // namespace gridstride::cuda
