// The part of ladder.h that needs a card. It prints one row for each rung; tables.py names the
// columns.
#pragma once

#include "../stopwatch.h"

template <class T>
__global__ void countDifferences(const T* got, const T* wanted, size_t count, double tolerance,
                                 int* differences) {
  size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
  if (i >= count) return;
  double a = got[i], b = wanted[i];
  if (!(fabs(a - b) <= tolerance * (fabs(b) + 0.01))) atomicAdd(differences, 1);
}

class RungTimer {
 public:
  template <class Launch>
  void report(const Job& job, const char* rung, int size, const void* kernel, Shape shape,
              Launch launch) {
    auto zero = [&] { check(cudaMemsetAsync(job.result, 0, job.bytes)); };
    Spread cold = stopwatch_.time(Cache::kCold, 11, zero, launch);
    int repeats = cold.median > 5000 ? 1 : 7;
    float dirty = stopwatch_.time(Cache::kDirty, repeats, zero, launch).median;
    float warm = stopwatch_.time(Cache::kWarm, repeats, zero, launch).median;
    check(cudaGetLastError());

    cudaFuncAttributes attributes;
    const char* symbol;
    int resident;
    dim3 grid = shape.grid, block = shape.block;
    check(cudaFuncGetAttributes(&attributes, kernel));
    check(cudaFuncGetName(&symbol, kernel));
    check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, kernel,
                                                        block.x * block.y * block.z, 0));
    std::printf("%s\t%s\t%d\t%.2f\t%.2f\t%.2f\t%.2f\t%.2f\t", job.name, rung, size, cold.median,
                cold.least, cold.most, dirty, warm);
    std::printf("%ux%ux%u\t%ux%ux%u\t%d\t%zu\t%zu\t%d\t%d\t%s\n", grid.x, grid.y, grid.z, block.x,
                block.y, block.z, attributes.numRegs, attributes.sharedSizeBytes,
                attributes.localSizeBytes, resident, differences(job), symbol);
    std::fflush(stdout);
  }

 private:
  // How many elements of the result differ from those of the job's first rung.
  int differences(const Job& job) {
    if (firstOf_ != job.name) {
      firstOf_ = job.name;
      check(cudaFree(first_));
      check(cudaMalloc(&first_, job.bytes));
      check(cudaMemcpy(first_, job.result, job.bytes, cudaMemcpyDeviceToDevice));
    }
    if (job.comparison == Job::kFloats) return compare<float>(job, 0.02);
    if (job.comparison == Job::kDoubles) return compare<double>(job, 1e-6);
    return compare<int>(job, 0);
  }

  template <class T>
  int compare(const Job& job, double tolerance) {
    int *device, host;
    size_t count = job.bytes / sizeof(T);
    check(cudaMalloc(&device, sizeof(int)));
    check(cudaMemset(device, 0, sizeof(int)));
    countDifferences<<<(count + 255) / 256, 256>>>(
        static_cast<T*>(job.result), static_cast<T*>(first_), count, tolerance, device);
    check(cudaMemcpy(&host, device, sizeof(int), cudaMemcpyDeviceToHost));
    check(cudaFree(device));
    return host;
  }

  Stopwatch stopwatch_;
  std::string firstOf_;
  void* first_ = nullptr;
};
