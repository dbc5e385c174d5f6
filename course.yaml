# yaml-language-server: $schema=grader/course/course.schema.json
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

  - name: lesson2
    title: The host side
    kind: host
    case_files: [solutions/common/vector_addition.h]
    points:
      - {name: sums from the GPU, points: 4, cases: [AddOnGpu.WholeBlocks]}
      - {name: any size, points: 4, needs: [sums from the GPU]}
      - {name: no leaks, points: 2, findings: [leak], needs: [sums from the GPU]}
    hints:
      - >-
        `a`, `b` and `c` are in the host's memory. Which memory does the kernel use? Which arrays
        must travel there, and which must travel back?
      - >-
        Follow the five steps with three device arrays: allocate three, copy two in, launch, copy one
        out, free three. Sizes are in bytes. Round the number of blocks up, and launch nothing when
        `n` is 0.
      - |
        Fill in the gaps, and repeat the marked lines for the other arrays:

        ```cuda
        if (n == 0) return;
        size_t bytes = ____;
        float* d_a = nullptr;              // also d_b and d_c
        cudaMalloc(&d_a, bytes);           // also d_b and d_c
        cudaMemcpy(d_a, a, bytes, ____);   // also b
        vecAdd<<<____, 256>>>(d_a, d_b, d_c, n);
        cudaMemcpy(____, ____, bytes, cudaMemcpyDeviceToHost);
        cudaFree(d_a);                     // also d_b and d_c
        ```
    quiz:
      - question: What does `cudaMalloc(&d_x, 1000)` give you room for?
        options:
          - text: 1000 floats, because `d_x` is a `float*`
            why: Unlike `new float[1000]`, `cudaMalloc` does not look at the type. It counts bytes.
          - text: 250 floats
            correct: true
            why: The size is in bytes, and a float has 4. Write `1000 * sizeof(float)`.
          - text: 250 floats, all set to zero
            why: The size is right, but `cudaMalloc` does not clear the memory. Its values are unknown.
      - question: Which launch gives one thread to each of 5000 elements?
        options:
          - text: "`<<<5000 / 256, 256>>>`"
            why: Integer division gives 19 blocks, which is 4864 threads. The last 136 elements are lost.
          - text: "`<<<1, 5000>>>`"
            why: A block has at most 1024 threads, so CUDA refuses this launch.
          - text: "`<<<(5000 + 255) / 256, 256>>>`"
            correct: true
            why: That is 20 blocks, or 5120 threads. The bounds guard stops the extra 120.
      - question: The kernel has finished. How does host code get the value of `d_y[0]`?
        options:
          - text: It copies it to a host variable with `cudaMemcpy`.
            correct: true
            why: Memory from `cudaMalloc` is on the device. The host reaches it only through CUDA calls.
          - text: It reads `d_y[0]`, because `d_y` is a variable of the host.
            why: >-
              The pointer is stored on the host, but the memory that it points to is on the device.
              This read compiles, and then crashes.
          - text: It reads `y[0]`, which CUDA keeps equal to `d_y[0]`.
            why: "`cudaMemcpy` copies once. It makes no lasting link between two arrays."

  - name: lesson3
    title: Checking on the CPU
    kind: host
    case_files: [solutions/lesson3/adders.h]
    points:
      - name: tells right from wrong
        points: 3
        cases: [VerifyVecAdd.AcceptsARightAdd, VerifyVecAdd.FindsOneWrong*]
      - name: finds a wrong index
        points: 3
        cases: [VerifyVecAdd.Finds*Index*]
        needs: [tells right from wrong]
      - name: finds a dropped tail
        points: 2
        cases: [VerifyVecAdd.FindsADroppedTail]
        needs: [tells right from wrong]
      - name: finds a NaN
        points: 2
        cases: [VerifyVecAdd.FindsOneNaN]
        needs: [tells right from wrong]
    hints:
      - >-
        Take each broken `add` in the task. For which inputs and sizes would it still give the right
        sums? And what does your comparison say when an element is NaN?
      - >-
        Loop over several sizes, with one that is over 256 and not a multiple of 256. For each size,
        fill both `a` and `b` with random values, and start with a fresh `c`. Call `add`, and compare
        every element with the sum in `float`. Return `true` only after the last size.
      - |
        Fill in the gaps:

        ```cuda
        for (int n : {1, 257, ____}) {
          std::vector<float> a(n), b(n), c(n, NAN);
          // give every a[i] and every b[i] its own random value
          add(____, ____, ____, n);
          for (int i = 0; i < n; ++i) {
            if (c[i] != ____) return ____;
          }
        }
        return ____;
        ```
    quiz:
      - question: >-
          A check sets every `a[i]` to 1 and every `b[i]` to 2, and tests that every `c[i]` is 3. Which
          bug can it never find?
        options:
          - text: The kernel subtracts instead of adding.
            why: Then every element is -1, and the check finds it. Constant inputs do test the operation.
          - text: The kernel reads `b[0]` instead of `b[i]`.
            correct: true
            why: All the elements of `b` are equal, so a wrong index reads the right value.
          - text: None, if `n` is large enough.
            why: A million equal elements say no more about the index of a read than ten do.
      - question: "`got` is NaN. What does `if (std::fabs(got - want) > 0.001f) return false;` do?"
        options:
          - text: It returns `false`, because NaN is far from every number.
            why: NaN is not large or small. The difference is NaN too, and `NaN > 0.001f` is false.
          - text: It stops the program with an arithmetic error.
            why: By default, arithmetic with NaN gives NaN, and the program continues.
          - text: Nothing, so the NaN is accepted.
            correct: true
            why: "`>` with a NaN is false. Use `!=`, or `!(difference <= limit)`."
      - question: Which GPU result can you compare with a CPU loop by `==`?
        options:
          - text: "`a[i] + b[i]`"
            correct: true
            why: It is one operation, and both processors round it to the same float.
          - text: "`a[i] * b[i] + c[i]`"
            why: One processor may use an FMA and round once, while the other rounds twice.
          - text: The sum of all the elements of `a`
            why: The GPU adds in another order, and each step is rounded, so the totals can differ.
          - text: None, because floats always need a tolerance
            why: Rounding follows exact rules. The same single operation gives the same result.

  - name: lesson4
    title: The speedup
    kind: host
    build: both
    flags: [-Xcompiler=-fsanitize-coverage=trace-pc]  # counts the CPU loop's steps on the simulator
    case_files:
      - solutions/common/vector_addition.h
      - solutions/lesson4/coverage.h
      - solutions/lesson4/speedup_table.h
      - solutions/lesson4/verdicts.h
    points:
      - {name: right sums, points: 2}
      - {name: the CPU's time, points: 1, cases: [TimeVecAdd.CpuMs*], needs: [right sums]}
      - {name: the kernel's time, points: 3, cases: [TimeVecAdd.KernelMs*], needs: [right sums]}
      - {name: the time with copies, points: 3, cases: [TimeVecAdd.TotalMs*], needs: [right sums]}
      - {name: no leaks, points: 1, findings: [leak], needs: [right sums]}
    hints:
      - >-
        Write your steps in a list, in order. For each of the three times, where is its start and where
        is its stop? What has the GPU really finished at each of those points?
      - >-
        Time the CPU loop first, with a host clock. Then allocate, copy the inputs and launch once as a
        warm-up. Now do the whole job again with four events: before the copies in, before the kernel,
        after the kernel, and after the copy out. Wait for the last event before you ask for a time.
      - |
        After the CPU loop and the warm-up, fill in the gaps:

        ```cuda
        cudaEventRecord(start);
        // copy a and b in
        cudaEventRecord(kernelStart);
        // launch
        cudaEventRecord(kernelStop);
        // copy c out
        cudaEventRecord(stop);
        cudaEventSynchronize(____);
        cudaEventElapsedTime(kernelMs, ____, ____);
        cudaEventElapsedTime(totalMs, ____, ____);
        ```
    quiz:
      - question: >-
          You read a host clock, launch a kernel, and read the clock again. The time is the same for a
          thousand elements and for a hundred million. Why?
        options:
          - text: The GPU runs all the threads at the same moment.
            why: >-
              A GPU runs many thousands of threads at once, not a hundred million. More elements do
              take longer.
          - text: The launch returned before the kernel had finished.
            correct: true
            why: You timed only the request. Synchronise before the second reading, or use events.
          - text: A host clock can never time a kernel.
            why: It can, if the host waits for the GPU before each reading.
      - question: >-
          The CPU loop takes 18 ms. The kernel takes 0.07 ms, and 21 ms with its copies. What is the
          best way to gain from the GPU?
        options:
          - text: Tune the block size, to make the kernel faster.
            why: Even a kernel that took no time would save only 0.07 of the 21 ms.
          - text: Use larger arrays.
            why: The copies grow with `n` just as the CPU loop does, so they still cost more.
          - text: Keep the data on the GPU for many steps.
            correct: true
            why: Then you pay for the copies once, and gain almost 18 ms at every further step.
      - question: A kernel adds two vectors of 1,000,000 floats in 0.01 ms. What is its bandwidth?
        options:
          - text: 1200 GB/s
            correct: true
            why: It reads two floats and writes one for each element, so 12,000,000 bytes in 0.00001 s.
          - text: 400 GB/s
            why: That counts one array. The kernel moves three.
          - text: 800 GB/s
            why: That counts only the reads. Writing `c` uses the memory too.
          - text: 300 GB/s
            why: That counts floats. Each float is 4 bytes.

  - name: lesson5
    title: Errors
    kind: host
    case_files: [solutions/common/vector_addition.h]
    points:
      - {name: right sums, points: 1}
      - {name: no elements, points: 1, cases: [AddChecked.NoElements], needs: [right sums]}
      - name: failed allocations and copies
        points: 3
        cases: [AddChecked.Each*]
        needs: [right sums]
      - name: failed launches and kernels
        points: 3
        cases: [AddChecked.The*, AddChecked.BlockTooLarge]
        needs: [right sums]
      - {name: no leaks, points: 2, findings: [leak], needs: [right sums]}
    hints:
      - >-
        Go through your function line by line. If this step fails, how do you learn about it? What do
        you return, and which arrays have been allocated at that moment?
      - >-
        Put every allocation and every copy inside a macro that returns the error. The launch gives no
        value, so ask with two more calls after it. Let a destructor free each array, so that an early
        return cannot jump over `cudaFree`.
      - |
        Take `CUDA_CHECK` and `DeviceFloats` from the lesson, and fill in the gaps:

        ```cuda
        if (n == 0) return ____;
        DeviceFloats d_a, d_b, d_c;
        CUDA_CHECK(cudaMalloc(&d_a.data, bytes));  // also d_b and d_c
        CUDA_CHECK(cudaMemcpy(____));              // a, then b
        vecAdd<<<____, blockSize>>>(d_a.data, d_b.data, d_c.data, n);
        CUDA_CHECK(____);                          // did it start?
        CUDA_CHECK(____);                          // did it finish well?
        CUDA_CHECK(cudaMemcpy(____));              // c
        return cudaSuccess;
        ```
    quiz:
      - question: You launch with 2048 threads in a block. Which call reports the error?
        options:
          - text: "`cudaDeviceSynchronize()`"
            why: The kernel never started, so there is nothing to wait for. It returns `cudaSuccess`.
          - text: The `cudaMemcpy` that copies the result back
            why: A refused launch is not sticky. The copy succeeds, and brings back whatever was there.
          - text: "`cudaGetLastError()`"
            correct: true
            why: A refused launch only sets the last error, so you must ask for it.
      - question: >-
          After a kernel's fault, you call `cudaGetLastError()` twice. The second call returns
          `cudaSuccess`. What does the next `cudaMalloc` do?
        options:
          - text: It works, because the error was cleared.
            why: Only the record of the last error was cleared. The fault is sticky.
          - text: It fails, and such calls will fail until the program starts again.
            correct: true
            why: After a fault, this process cannot use the GPU again. Only a new process cures it.
          - text: It works if you first free the old arrays.
            why: "`cudaFree` fails with the same sticky error."
      - question: >-
          A `cudaMemcpy` just after a launch returns `cudaErrorIllegalAddress`. Where do you look first?
        options:
          - text: In the kernel
            correct: true
            why: The kernel ran later than its launch, and the copy was the first call that waited for it.
          - text: At the arguments of the copy
            why: >-
              A call can report the fault of earlier work. A copy with a wrong size or direction
              usually gives `cudaErrorInvalidValue`.
          - text: At the block size
            why: A block that is too large is refused at the launch, with another error, and never runs.

  - name: lesson6
    title: The grid-stride loop
    limits: {instructions: 5000000}
    points:
      - {name: small grids, points: 4}
      - {name: large grids, points: 2, cases: [VecAddStride.*MoreThreads*], needs: [small grids]}
      - {name: the threads share the work, points: 4, findings: [requirement], needs: [small grids]}
    hints:
      - >-
        With 4 threads and 10 elements, thread 1 has just done element 1. Which is the next element that
        no other thread will take? How far away is it?
      - >-
        Turn the bounds guard into a loop. Start at the global index, and jump by the number of threads
        in the whole grid: the number of blocks times the threads in a block.
      - |
        Fill in the gaps:

        ```cuda
        size_t first = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
        size_t stride = ____ * ____;
        for (size_t i = first; ____; i += stride) {
          c[i] = ____;
        }
        ```
    quiz:
      - question: >-
          A grid-stride kernel is launched with `<<<2, 4>>>` for n = 20. Which elements does the thread
          with global index 3 do?
        options:
          - text: 3, 7, 11, 15 and 19
            why: That is a stride of `blockDim.x`. Elements 7 and 15 belong to a thread of the other block.
          - text: 3, 11 and 19
            correct: true
            why: The grid has 2 × 4 = 8 threads, so the stride is 8.
          - text: 9, 10 and 11
            why: That gives each thread one piece of the array. In a grid-stride loop the threads take turns.
      - question: What happens when a grid-stride kernel gets more threads than elements?
        options:
          - text: The extra threads go past the end, unless you add an `if`.
            why: The loop tests `i < n` before its first round too, so it is already the guard.
          - text: Some elements are done twice.
            why: Every thread starts at a different index, and its first jump already passes the end.
          - text: Each thread does one element or none.
            correct: true
            why: It then works just like the kernel of lesson 1.
      - question: What is the main gain from a grid-stride loop in vector addition?
        options:
          - text: The result is right for any grid.
            correct: true
            why: You can choose the grid to fit the GPU, or use one thread to debug.
          - text: It moves fewer bytes.
            why: Each element is still read and written once, whichever thread does it.
          - text: The fewer the threads, the faster it runs.
            why: A GPU needs many threads to be busy. `<<<1, 1>>>` is right, but very slow.
    closing: >-
      That was the last exercise of part one. Now put the pieces together in a program of your own,
      with a `main()`. `grader read lessons/lesson6/capstone.md` has the steps.
