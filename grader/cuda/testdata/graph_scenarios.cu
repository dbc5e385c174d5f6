// Graphs, capture and memory pools. See scenario.h.
#include <vector>

#include "scenario.h"

constexpr auto H2D = cudaMemcpyHostToDevice, D2H = cudaMemcpyDeviceToHost;
constexpr int few = 64;
constexpr size_t size = few * sizeof(int);

__global__ void set(int* to, int value) {
  to[threadIdx.x] = value;  // <-- freedBeforeLaunch graphMemoryBeforeLaunch graphMemoryAfterFree
}
__global__ void twice(const int* from, int* to) {
  int value = from[threadIdx.x];  // <-- forkedTooEarly edgeIntoChild edgeRemoved twoGraphsAtOnce threadStreamBesideOther
  to[threadIdx.x] = 2 * value;
}
__global__ void positive(const int* from, int* to) {
  if (from[threadIdx.x] > 0) to[threadIdx.x] = 1;  // <-- kernelNeedsCapturedWork
}
__global__ void countTo(int* count, int last, cudaGraphConditionalHandle again) {
  cudaGraphSetConditional(again, ++*count < last);
}

struct Bench {
  int *a, *b, *c, *host;
  cudaStream_t s, side;
  cudaEvent_t event;
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t exec = nullptr;
  cudaGraphNode_t first, second, third;

  Bench() {
    cudaMalloc(&a, 3 * size);
    b = a + few, c = b + few;
    cudaMallocHost(&host, size);
    cudaStreamCreate(&s);
    cudaStreamCreate(&side);
    cudaEventCreate(&event);
    cudaGraphCreate(&graph, 0);
  }
  ~Bench() {
    cudaFree(a);
    cudaFreeHost(host);
  }

  void begin() { cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal); }
  void end() {
    cudaStreamEndCapture(s, &graph);  // <-- sideStreamNotJoined
    make();
  }
  void make() { cudaGraphInstantiate(&exec, graph); }  // <-- edgesInACycle
  void run() {
    cudaGraphLaunch(exec, s);
    cudaStreamSynchronize(s);
  }
  void order(cudaStream_t earlier, cudaStream_t later) {
    cudaEventRecord(event, earlier);
    cudaStreamWaitEvent(later, event);  // <-- twoCapturesMerged
  }
  int read(const int* at) {
    int value = 0;
    cudaMemcpy(&value, at, sizeof value, D2H);  // <-- capturedAndCopiedBack
    return value;
  }
  cudaGraphNode_t add(void* kernel, std::vector<void*> arguments, std::vector<cudaGraphNode_t> after,
                      unsigned threads = few, cudaGraph_t to = nullptr) {
    const cudaKernelNodeParams params{kernel, 1, threads, 0, arguments.data()};
    cudaGraphNode_t node;
    cudaGraphAddKernelNode(&node, to ? to : graph, after.data(), after.size(), &params);
    return node;
  }
  cudaGraph_t addLoop(cudaGraphConditionalHandle handle, size_t afterFirst) {
    cudaGraphNodeParams loop = {cudaGraphNodeTypeConditional};
    loop.conditional = {handle, cudaGraphCondTypeWhile, 1};
#if CUDART_VERSION < 13000
    cudaGraphAddNode(&second, graph, &first, afterFirst, &loop);  // <-- conditionWithoutEdge loopWithoutEnd
#else
    cudaGraphAddNode(&second, graph, &first, nullptr, afterFirst, &loop);  // <-- conditionWithoutEdge loopWithoutEnd
#endif
    return loop.conditional.phGraph_out[0];
  }
};

static int seven = 7;

// Edges.

SCENARIO(forkAndJoinManyTimes, "clean") {
  Bench t;
  t.begin();
  for (int round = 1; round <= 3; ++round) {
    set<<<1, few, 0, t.s>>>(t.a, round);
    t.order(t.s, t.side);
    twice<<<1, few, 0, t.s>>>(t.a, t.b);
    twice<<<1, few, 0, t.side>>>(t.a, t.c);
    t.order(t.side, t.s);
  }
  cudaMemcpyAsync(t.host, t.c, size, D2H, t.s);
  t.end();
  for (int i = 0; i < 3; ++i) cudaGraphLaunch(t.exec, t.s);
  cudaStreamSynchronize(t.s);
  CHECK(t.host[few - 1] == 6);
}

SCENARIO(forkedTooEarly, "missing-sync: no path of edges between the kernel twice and the kernel set") {
  Bench t;
  t.begin();
  t.order(t.s, t.side);
  set<<<1, few, 0, t.s>>>(t.a, 1);
  twice<<<1, few, 0, t.side>>>(t.a, t.c);
  t.order(t.side, t.s);
  t.end();
  t.run();
}

SCENARIO(readerAddedFirst, "missing-sync: another node of the graph, may still be reading it") {
  Bench t;
  cudaMemset(t.a, 0, size);
  t.add((void*)twice, {&t.a, &t.b}, {});
  const cudaMemsetParams fill{t.a, 0, 5, 4, few, 1};
  cudaGraphAddMemsetNode(&t.second, t.graph, nullptr, 0, &fill);  // <--
  t.make();
  t.run();
}

SCENARIO(pathThroughEmptyNode, "clean") {
  Bench t;
  t.first = t.add((void*)set, {&t.a, &seven}, {});
  cudaGraphAddEmptyNode(&t.second, t.graph, &t.first, 1);
  t.add((void*)twice, {&t.a, &t.b}, {t.second});
  t.add((void*)set, {&t.c, &seven}, {});
  t.make();
  cudaGraphLaunch(t.exec, 0);
  CHECK(t.read(t.b) == 14 && t.read(t.c) == 7);
}

SCENARIO(edgeRemoved, "missing-sync: no path of edges") {
  Bench t;
  t.first = t.add((void*)set, {&t.a, &seven}, {});
  cudaGraphAddEmptyNode(&t.second, t.graph, &t.first, 1);
  t.add((void*)twice, {&t.a, &t.b}, {t.second});
  cudaGraphDestroyNode(t.second);
  t.make();
  cudaGraphLaunch(t.exec, 0);
}

static void withChild(size_t edges) {
  Bench t;
  cudaGraph_t child;
  cudaGraphCreate(&child, 0);
  t.add((void*)twice, {&t.a, &t.b}, {}, few, child);
  t.first = t.add((void*)set, {&t.a, &seven}, {});
  cudaGraphAddChildGraphNode(&t.second, t.graph, &t.first, edges, child);
  t.make();
  t.run();
  CHECK(t.read(t.b) == 14);
}
SCENARIO(childAfterItsInput, "clean") { withChild(1); }
SCENARIO(edgeIntoChild, "missing-sync: no path of edges") { withChild(0); }

static void fillOnHost(void* array) {
  for (int i = 0; i < few; ++i) static_cast<int*>(array)[i] = 3;  // <-- hostNodeBesideCopy
}
static void withHostNode(size_t edges) {
  Bench t;
  fillOnHost(t.host);
  const cudaHostNodeParams host{fillOnHost, t.host};
  cudaGraphAddHostNode(&t.first, t.graph, nullptr, 0, &host);
  cudaGraphAddMemcpyNode1D(&t.second, t.graph, &t.first, edges, t.a, t.host, size, H2D);
  cudaGraphAddHostNode(&t.third, t.graph, &t.second, 1, &host);
  t.make();
  for (int i = 0; i < 2; ++i) cudaGraphLaunch(t.exec, t.s);
  CHECK(t.read(t.a) == 3);
}
SCENARIO(hostNodesAroundCopy, "clean") { withHostNode(1); }
SCENARIO(hostNodeBesideCopy, "missing-sync: between the host node and cudaGraphAddMemcpyNode1D") {
  withHostNode(0);
}

static void withLoop(size_t edges, int last) {
  Bench t;
  cudaMemset(t.a, 0, 2 * size);
  cudaGraphConditionalHandle again;
  cudaGraphConditionalHandleCreate(&again, t.graph);
  t.first = t.add((void*)countTo, {&t.b, &last, &again}, {}, 1);
  t.add((void*)countTo, {&t.a, &last, &again}, {}, 1, t.addLoop(again, edges));
  t.make();
  t.run();
  CHECK(t.read(t.a) == last);
}
SCENARIO(conditionAfterItsKernel, "clean") { withLoop(1, 5); }
SCENARIO(conditionWithoutEdge, "missing-sync: may read its condition") { withLoop(0, 5); }
SCENARIO(loopWithoutEnd, "timeout") {
  Bench t;
  cudaGraphConditionalHandle again;
  cudaGraphConditionalHandleCreate(&again, t.graph, 1, cudaGraphCondAssignDefault);
  t.addLoop(again, 0);
  t.make();
  t.run();
}

// A graph's launch among other work.

SCENARIO(hostReadsTooSoon, "missing-sync: cudaGraphLaunch only queues the graph") {
  Bench t;
  t.begin();
  t.order(t.s, t.side);
  set<<<1, few, 0, t.s>>>(t.a, 1);
  set<<<1, few, 0, t.side>>>(t.host, 1);
  t.order(t.side, t.s);
  t.end();
  cudaGraphLaunch(t.exec, t.s);
  CHECK(t.host[0] == 1);  // <--
}

SCENARIO(copyToOrdinaryMemoryIsAwaited, "clean") {
  Bench t;
  int result = 0;
  t.begin();
  set<<<1, few, 0, t.s>>>(t.host, 4);
  cudaMemcpyAsync(t.a, t.host, size, H2D, t.s);
  cudaMemcpyAsync(&result, t.a, sizeof result, D2H, t.s);
  t.end();
  CHECK(result == 0);
  cudaGraphLaunch(t.exec, t.s);
  CHECK(result == 4 && t.host[1] == 4);
}

SCENARIO(oneGraphInTwoStreams, "clean") {
  Bench t;
  t.add((void*)set, {&t.a, &seven}, {});
  t.make();
  cudaGraphLaunch(t.exec, t.s);
  cudaGraphLaunch(t.exec, t.side);
}

static void withTwoGraphs(bool byEvent) {
  Bench t;
  t.begin();
  set<<<1, few, 0, t.s>>>(t.a, 1);
  cudaEventRecordWithFlags(t.event, t.s, cudaEventRecordExternal);
  t.end();
  cudaGraphLaunch(t.exec, t.side);
  t.begin();
  if (byEvent) cudaStreamWaitEvent(t.s, t.event, cudaEventWaitExternal);
  twice<<<1, few, 0, t.s>>>(t.a, t.b);
  t.end();
  t.run();
}
SCENARIO(twoGraphsByEventNodes, "clean") { withTwoGraphs(true); }
SCENARIO(twoGraphsAtOnce, "missing-sync: in a graph's launch") { withTwoGraphs(false); }

static void afterSetIn(cudaStream_t stream, Bench& t) {
  set<<<1, few, 0, t.s>>>(t.a, 1);
  twice<<<1, few, 0, stream>>>(t.a, t.b);
}
SCENARIO(legacyStreamAfterOther, "clean") {
  Bench t;
  afterSetIn(cudaStreamLegacy, t);
}
SCENARIO(threadStreamBesideOther, "missing-sync: in a host thread's own default stream") {
  Bench t;
  afterSetIn(cudaStreamPerThread, t);
}

template <class Flag>
__global__ void waitAWhile(Flag* go, int* tries) {
  int count = 0;
  while (count < 100 && *go == 0) ++count;
  *tries = count;
}
template <class Flag>
static void releaseGraph() {
  Bench t;
  *t.host = 0;
  t.add((void*)waitAWhile<Flag>, {&t.host, &t.a}, {}, 1);
  t.make();
  cudaGraphLaunch(t.exec, t.s);
  *(Flag*)t.host = 1;  // <-- plainFlagFromHost
}
SCENARIO(volatileFlagFromHost, "clean") { releaseGraph<volatile int>(); }
SCENARIO(plainFlagFromHost, "missing-sync: is written by the host") { releaseGraph<int>(); }

// What a graph points to.

SCENARIO(freedBeforeLaunch, "use-after-free: A graph keeps the addresses") {
  Bench t;
  int* scratch;
  cudaMalloc(&scratch, size);
  t.add((void*)set, {&scratch, &seven}, {});
  t.make();
  t.run();
  cudaFree(scratch);
  cudaMalloc(&scratch, size);
  t.run();
  cudaFree(scratch);
}

SCENARIO(freedAndUpdated, "clean") {
  Bench t;
  for (int round = 0; round < 2; ++round) {
    int* scratch;
    cudaMalloc(&scratch, size);
    t.begin();
    set<<<1, few, 0, t.s>>>(scratch, round);
    cudaStreamEndCapture(t.s, &t.graph);
    cudaGraphExecUpdateResultInfo info;
    if (round == 0) t.make();
    CHECK(cudaGraphExecUpdate(t.exec, t.graph, &info) == cudaSuccess);
    t.run();
    CHECK(t.read(scratch) == round);
    cudaFree(scratch);
  }
}

SCENARIO(copyOfFreedPinned, "use-after-free: the graph's launch") {
  Bench t;
  int* staging;
  cudaMallocHost(&staging, size);
  cudaGraphAddMemcpyNode1D(&t.first, t.graph, nullptr, 0, t.a, staging, size, H2D);  // <--
  t.make();
  cudaFreeHost(staging);
  cudaGraphLaunch(t.exec, t.s);
  CHECK(cudaStreamSynchronize(t.s) == cudaErrorLaunchFailure);
}

static void captureUpload(Bench& t, const int* from) {
  t.begin();
  cudaMemcpyAsync(t.a, from, sizeof(int), H2D, t.s);  // <-- vectorGone localGone
  t.end();
}
static void captureLocal(Bench& t) {
  int factor = 5;
  captureUpload(t, &factor);
}
SCENARIO(localGone, "use-after-free: factor, a variable that no longer exists") {
  Bench t;
  captureLocal(t);
  t.run();
}

SCENARIO(vectorGone, "use-after-free: has been freed by the time") {
  Bench t;
  captureUpload(t, std::vector<int>(few, 1).data());
  t.run();
}

SCENARIO(localReadAtEachLaunch, "clean") {
  Bench t;
  int factor = 5;
  captureUpload(t, &factor);
  factor = 6;
  t.run();
  CHECK(t.read(t.a) == 6);
}

static void addHostNodeOfLocal(Bench& t) {
  int array[few];
  const cudaHostNodeParams host{fillOnHost, array};
  cudaGraphAddHostNode(&t.first, t.graph, nullptr, 0, &host);  // <-- hostDataGone
}
SCENARIO(hostDataGone, "use-after-free: array, a variable that no longer exists") {
  Bench t;
  addHostNodeOfLocal(t);
  t.make();
  t.run();
}

SCENARIO(destroyedExec, "use-after-free: an executable graph that has been destroyed") {
  Bench t;
  t.make();
  cudaGraphExecDestroy(t.exec);
  cudaGraphLaunch(t.exec, t.s);  // <--
}

SCENARIO(nodeOfDestroyedGraph, "use-after-free: a node of a graph that has been destroyed") {
  Bench t;
  t.first = t.add((void*)set, {&t.a, &seven}, {});
  t.make();
  cudaGraphDestroy(t.graph);
  t.run();
  cudaGraphNodeSetEnabled(t.exec, t.first, 0);  // <--
}

SCENARIO(destroyedWhileRunning, "clean") {
  Bench t;
  t.add((void*)set, {&t.a, &seven}, {});
  t.add((void*)set, {&t.b, &seven}, {});
  t.make();
  cudaGraphDestroy(t.graph);
  cudaGraphLaunch(t.exec, t.s);
  cudaGraphExecDestroy(t.exec);
  CHECK(t.read(t.b) == 7);
}

// Work that was only captured.

SCENARIO(hostNeedsCapturedWork, "uninitialized-read: Capturing the kernel set") {
  Bench t;
  t.begin();
  set<<<1, few, 0, t.s>>>(t.host, 1);
  t.end();
  cudaStreamSynchronize(t.s);
  std::printf("%d\n", t.host[0]);  // <--
}

SCENARIO(kernelNeedsCapturedWork, "uninitialized-read: Capturing cudaMemsetAsync") {
  Bench t;
  t.begin();
  cudaMemsetAsync(t.a, 0, size, t.s);
  t.end();
  positive<<<1, few>>>(t.a, t.b);
  t.run();
}

SCENARIO(capturedAndCopiedBack, "missing-sync: has never run") {
  Bench t;
  cudaMemset(t.a, 0, size);
  t.begin();
  set<<<1, few, 0, t.s>>>(t.a, 1);
  t.end();
  CHECK(t.read(t.a) == 0);
}

SCENARIO(neverLaunched, "caution: never launches a graph") {
  Bench t;
  t.begin();
  set<<<1, few, 0, t.s>>>(t.a, 1);  // <--
  t.end();
}

SCENARIO(capturedToBeDrawn, "clean") {
  Bench t;
  t.begin();
  cudaMemsetAsync(t.a, 0, size, t.s);
  set<<<1, few, 0, t.s>>>(t.a, 1);
  t.end();
  CHECK(cudaGraphDebugDotPrint(t.graph, "graph.dot", 0) == cudaSuccess);
  char text[1024] = {};
  CHECK(std::fread(text, 1, sizeof text - 1, std::fopen("graph.dot", "r")) > 0);
  CHECK(std::strstr(text, "MEMSET\n(0,256)") && std::strstr(text, "_Z3setPii"));
  CHECK(std::strstr(text, "node_0\" -> \"graph_2_node_1\";\n}\n}\n"));
}

// Captures that are lost.

SCENARIO(launchInDefaultStream, "invalid-launch: kernel launch uses the default stream") {
  Bench t;
  t.begin();
  set<<<1, few>>>(t.a, 1);  // <--
  t.end();
  t.run();
}

SCENARIO(mallocInCapture, "invalid-launch: cudaMalloc is called while a stream is being captured") {
  Bench t;
  int* scratch;
  t.begin();
  cudaMalloc(&scratch, size);  // <--
  t.end();
}

SCENARIO(mallocInRelaxedCapture, "clean") {
  Bench t;
  int* scratch;
  cudaStreamBeginCapture(t.s, cudaStreamCaptureModeRelaxed);
  cudaMalloc(&scratch, size);
  set<<<1, few, 0, t.s>>>(scratch, 1);
  t.end();
  t.run();
  cudaFree(scratch);
}

SCENARIO(waitInCapture, "invalid-launch: cannot be part of a graph") {
  Bench t;
  t.begin();
  cudaStreamSynchronize(t.s);  // <--
  t.end();
}

SCENARIO(sideStreamNotJoined, "missing-sync: has not been joined") {
  Bench t;
  t.begin();
  t.order(t.s, t.side);
  set<<<1, few, 0, t.side>>>(t.a, 1);
  t.end();
  t.run();
}

SCENARIO(twoCapturesMerged, "invalid-launch: an event of another capture") {
  Bench t;
  t.begin();
  cudaStreamBeginCapture(t.side, cudaStreamCaptureModeGlobal);
  t.order(t.s, t.side);
  cudaStreamEndCapture(t.side, &t.graph);
  t.end();
}

SCENARIO(edgesInACycle, "invalid-launch: make a cycle") {
  Bench t;
  cudaGraphAddEmptyNode(&t.first, t.graph, nullptr, 0);
  cudaGraphAddEmptyNode(&t.second, t.graph, &t.first, 1);
#if CUDART_VERSION < 13000
  cudaGraphAddDependencies(t.graph, &t.second, &t.first, 1);
#else
  cudaGraphAddDependencies(t.graph, &t.second, &t.first, nullptr, 1);
#endif
  t.make();
  t.run();
}

// The memory of graphs and pools.

static int* captureScratch(Bench& t, bool frees) {
  int* scratch;
  t.begin();
  cudaMallocAsync(&scratch, size, t.s);  // <-- graphMemoryLeaks
  set<<<1, few, 0, t.s>>>(scratch, 9);
  cudaMemcpyAsync(t.host, scratch, size, D2H, t.s);
  if (frees) cudaFreeAsync(scratch, t.s);
  t.end();
  return scratch;
}

SCENARIO(graphMemoryEachLaunch, "clean") {
  Bench t;
  captureScratch(t, true);
  for (int i = 0; i < 4; ++i) t.run();
  CHECK(t.host[3] == 9);
}

SCENARIO(graphMemoryAfterFree, "use-after-free") {
  Bench t;
  int* scratch = captureScratch(t, true);
  t.run();
  set<<<1, few>>>(scratch, 1);
}

SCENARIO(graphMemoryBeforeLaunch, "use-after-free: before the graph's node that allocates it") {
  Bench t;
  set<<<1, few>>>(captureScratch(t, false), 1);
}

SCENARIO(graphMemoryLeaks, "leak: scratch") {
  Bench t;
  int* scratch = captureScratch(t, false);
  t.run();
  cudaFree(scratch);
  t.run();
}

SCENARIO(graphMemoryStillHeld, "invalid-launch: has not been freed") {
  Bench t;
  int* scratch = captureScratch(t, false);
  t.run();
  cudaGraphLaunch(t.exec, t.s);  // <--
  cudaFree(scratch);
}

SCENARIO(freeNodeWithoutEdge, "missing-sync: is freed while the kernel set, another node") {
  Bench t;
  int* scratch;
  t.begin();
  cudaMallocAsync(&scratch, size, t.s);
  t.order(t.s, t.side);
  cudaFreeAsync(scratch, t.s);  // <--
  set<<<1, few, 0, t.side>>>(scratch, 9);
  t.order(t.side, t.s);
  t.end();
  t.run();
}

SCENARIO(captureFreesOtherMemory, "bad-free: that no graph has allocated") {
  Bench t;
  t.begin();
  cudaFreeAsync(t.a, t.s);  // <--
  t.end();
}

static void withPool(bool ordered, bool destroyed) {
  Bench t;
  cudaMemPoolProps properties{cudaMemAllocationTypePinned};
  properties.location.type = cudaMemLocationTypeDevice;
  cudaMemPool_t pool;
  cudaMemPoolCreate(&pool, &properties);
  if (destroyed) cudaMemPoolDestroy(pool);
  void* scratch;
  if (cudaMallocFromPoolAsync(&scratch, size, pool, t.s) != cudaSuccess) return;  // <-- poolDestroyed
  if (ordered) t.order(t.s, t.side);
  cudaMemsetAsync(scratch, 0, size, t.side);  // <-- poolOutOfOrder
  cudaMemPoolDestroy(pool);
  cudaFreeAsync(scratch, ordered ? t.side : 0);
}
static float timeOfPool(unsigned long long threshold) {
  Bench t;
  cudaMemPool_t pool;
  cudaDeviceGetDefaultMemPool(&pool, 0);
  cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &threshold);
  cudaEvent_t stop;
  cudaEventCreate(&stop);
  for (int round = 0; round < 2; ++round) {
    void* scratch;
    cudaEventRecord(t.event, t.s);
    cudaMallocAsync(&scratch, size, t.s);
    cudaFreeAsync(scratch, t.s);
    cudaEventRecord(stop, t.s);
    cudaEventSynchronize(stop);
  }
  float ms;
  cudaEventElapsedTime(&ms, t.event, stop);
  return ms;
}
// The card took 45.4 and 2.7 microseconds: graph-times.txt.
SCENARIO(poolThatKeepsItsMemoryIsQuick, "clean") {
  const float emptied = timeOfPool(0), kept = timeOfPool(~0ull);
  CHECK(kept < 0.005f && emptied > 10 * kept);
}

SCENARIO(poolInOrder, "clean") { withPool(true, false); }
SCENARIO(poolOutOfOrder, "missing-sync: may still be allocating it") { withPool(false, false); }
SCENARIO(poolDestroyed, "use-after-free: a memory pool that has been destroyed") { withPool(true, true); }
