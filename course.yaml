format: 1
title: Gridstride
seed: 1

lessons:
  - name: lesson1
    title: The vector addition kernel
    part: "Part one: from nothing to a complete program"
    limits: {instructions: 5000000}
    points:
      - name: right sums
        points: 4
        cases: [VecAdd.WholeBlocks, VecAdd.OneThread, VecAdd.BlocksOfOneThread]
      - {name: any size and any launch, points: 4}
      - {name: the threads share the work, points: 2, cases: [Threads.*]}
    hints:
      - >-
        Every thread runs the same code with the same arguments. What is different for each thread,
        so that it can choose an element of its own? And does every thread have an element?
      - >-
        You need no loop. A thread's element is the number of threads in all the blocks before its
        own, plus its number inside its block. The last block may have threads whose index is `n` or
        more. They must not touch the arrays.
      - |
        Fill in the gaps:

        ```cuda
        int i = blockIdx.x * ____ + ____;
        if (____) {
          c[i] = ____;
        }
        ```
    quiz:
      - question: A kernel is launched with `<<<4, 256>>>`. What is the global index of thread 10 of block 2?
        options:
          - text: "10"
            why: That is `threadIdx.x` alone. Each of the four blocks has a thread 10.
          - text: "18"
            why: >-
              That is 2 × 4 + 10, which uses the number of blocks. `blockDim.x` is the number of
              threads in a block, 256.
          - text: "522"
            correct: true
            why: Blocks 0 and 1 come first, with 256 threads each, so the index is 2 × 256 + 10.
          - text: "266"
            why: Blocks are counted from 0, so two whole blocks come before block 2, not one.
      - question: >-
          A kernel has no bounds guard, and runs with 1024 threads on arrays of 1000 floats. What
          happens on a real GPU?
        options:
          - text: CUDA starts only 1000 threads.
            why: CUDA does not know what `n` means. It starts every thread that the launch asks for.
          - text: 24 threads go past the end of the arrays, often with no error.
            correct: true
            why: >-
              The addresses just past an array are often valid memory, so the GPU does not notice.
              Other data may be damaged.
          - text: The program always stops with an error.
            why: >-
              The GPU does not know where an array ends. It notices only an address that is outside
              the memory given to your program.
      - question: Why does a kernel return `void`?
        options:
          - text: A kernel cannot contain a `return` statement.
            why: It can. A plain `return;` ends one thread, and is another way to write the guard.
          - text: Only thread 0 is allowed to give a result.
            why: Thread 0 is not special. Every thread can write results to memory.
          - text: Many threads run it, and the host does not wait for them.
            correct: true
            why: There is no single value to return, so results are written to device memory.
