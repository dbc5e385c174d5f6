// One launch. Blocks take tickets, and each waits for the running total of the ticket before.
constexpr int BLOCK = 256;

struct Link {
  int ready, total;
};

// links[0].ready is the next ticket, and links[b] holds the sum of the blocks before block b.
__global__ void scan(const int* in, int* out, Link* links, int n) {
  __shared__ int cells[BLOCK], ticket, offset;
  const int t = threadIdx.x;
  if (t == 0) ticket = atomicAdd(&links[0].ready, 1);
  __syncthreads();
  const int i = ticket * BLOCK + t;
  int sum = i < n ? in[i] : 0;
  for (int gap = 1; gap < BLOCK; gap *= 2) {
    cells[t] = sum;
    __syncthreads();
    if (t >= gap) sum += cells[t - gap];
    __syncthreads();
  }
  if (t == BLOCK - 1) {
    while (ticket > 0 && atomicAdd(&links[ticket].ready, 0) == 0) {
    }
    __threadfence();
    offset = links[ticket].total;
    links[ticket + 1].total = offset + sum;
    __threadfence();
    atomicAdd(&links[ticket + 1].ready, 1);
  }
  __syncthreads();
  if (i < n) out[i] = offset + sum;
}

void prefixSum(const int* in, int* out, int n) {
  if (n == 0) return;
  const int blocks = (n + BLOCK - 1) / BLOCK;
  Link* links = nullptr;
  cudaMalloc(&links, (blocks + 1) * sizeof(Link));
  cudaMemset(links, 0, (blocks + 1) * sizeof(Link));
  scan<<<blocks, BLOCK>>>(in, out, links, n);
  cudaFree(links);
}
