#pragma once

#include "base/target.h"
#include "cuda/protocol/library.h"

namespace gridstride::cuda {

// Of the job's arithmetic, with a multiply-add as two.
double operationsOf(const library::Job& job);

// How long NVIDIA's library would keep the device busy, if it moves so many bytes once. Modelled.
double libraryMs(const library::Job& job, double bytes, const Target& target);

}  // namespace gridstride::cuda
