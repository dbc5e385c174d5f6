// Prints what the CUDA runtime answers about capture, graphs and memory pools.
// Left out, since it crashes on the card: a graph added to itself as a child.
// ./graph-probe  lists the scenarios,  ./graph-probe NAME  runs one.
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>
#include <thread>

#define SHOW(...) std::printf("  %s: %s\n", #__VA_ARGS__, cudaGetErrorName((__VA_ARGS__)))
#define VALUE(...) std::printf("  %s = %lld\n", #__VA_ARGS__, (long long)(__VA_ARGS__))

// CUDA 13 gave the plain names to these.
#if CUDART_VERSION < 13000
#undef cudaStreamGetCaptureInfo
#define cudaStreamGetCaptureInfo cudaStreamGetCaptureInfo_v3
#define cudaStreamUpdateCaptureDependencies cudaStreamUpdateCaptureDependencies_v2
#define cudaGraphAddNode cudaGraphAddNode_v2
#define cudaGraphGetEdges cudaGraphGetEdges_v2
#define cudaGraphAddDependencies cudaGraphAddDependencies_v2
#define cudaGraphRemoveDependencies cudaGraphRemoveDependencies_v2
#define cudaGraphNodeGetDependencies cudaGraphNodeGetDependencies_v2
#define cudaGraphNodeGetDependentNodes cudaGraphNodeGetDependentNodes_v2
#endif

// What `--default-stream per-thread` turns the plain names into.
extern "C" {
cudaError_t cudaMemcpy_ptds(void*, const void*, size_t, cudaMemcpyKind);
cudaError_t cudaMemset_ptds(void*, int, size_t);
cudaError_t cudaMemset3DAsync_ptsz(cudaPitchedPtr, int, cudaExtent, cudaStream_t);
cudaError_t cudaStreamBeginCapture_ptsz(cudaStream_t, cudaStreamCaptureMode);
}

__global__ void add(int* x, int amount) { atomicAdd(x, amount); }
__global__ void other(int*, int) {}
__global__ void choose(cudaGraphConditionalHandle handle, unsigned value) {
  cudaGraphSetConditional(handle, value);
}
__global__ void whileBelow(cudaGraphConditionalHandle handle, int* x, int limit) {
  cudaGraphSetConditional(handle, ++*x < limit);
}
__device__ int table[4];

constexpr auto H2D = cudaMemcpyHostToDevice, D2H = cudaMemcpyDeviceToHost;
constexpr auto D2D = cudaMemcpyDeviceToDevice;
constexpr auto Global = cudaStreamCaptureModeGlobal, Local = cudaStreamCaptureModeThreadLocal;
constexpr auto Relaxed = cudaStreamCaptureModeRelaxed;

static cudaStream_t s, s2;
static cudaEvent_t e, earlier;
static cudaGraph_t g, g2, g3;
static cudaGraphExec_t x, x2;
static cudaGraphNode_t a, b, c, list[8], list2[8];
static cudaStreamCaptureStatus status;
static cudaMemPool_t pool;
static int *d, *pinned, *p, *q, pageable[4];
static size_t count;
static unsigned flag;
static float ms;

static std::map<std::string, void (*)()> scenarios;
#define SCENARIO(name)                                             \
  static void name();                                              \
  static const bool name##Added = (scenarios[#name] = name, true); \
  static void name()

static cudaError_t launch(cudaStream_t in, int threads = 1) {
  add<<<1, threads, 0, in>>>(d, 1);
  return cudaGetLastError();
}

static int valueAt(const int* at) {
  int value = -1;
  cudaDeviceSynchronize();
  cudaMemcpy(&value, at, sizeof value, D2H);
  return value;
}

// What one launch of `x` adds to d[0].
static int added() {
  const int before = valueAt(d);
  return cudaGraphLaunch(x, s) == cudaSuccess ? valueAt(d) - before : -1;
}

template <class Calls>
static cudaGraph_t captured(Calls calls) {
  cudaGraph_t graph = nullptr;
  cudaStreamBeginCapture(s, Global);
  calls();
  cudaStreamEndCapture(s, &graph);
  return graph;
}
#define CAPTURED(...) captured([&] { __VA_ARGS__; })

static cudaGraph_t chainOf(int launches, int amount = 1, void (*kernel)(int*, int) = add) {
  return CAPTURED(for (int i = 0; i < launches; ++i) kernel<<<1, 1, 0, s>>>(d, amount));
}

static cudaGraphNode_t nodeOf(cudaGraph_t graph, int index = 0) {
  cudaGraphGetNodes(graph, list, &(count = 8));
  return list[index];
}

static int typeOf(cudaGraphNode_t node) {
  cudaGraphNodeType type;
  return cudaGraphNodeGetType(node, &type) == cudaSuccess ? type : -1;
}

static cudaKernelNodeParams adding(int amount) {
  static int given;
  static void* arguments[] = {&d, &given};
  given = amount;
  return {(void*)add, {1, 1, 1}, {1, 1, 1}, 0, arguments, nullptr};
}

static cudaMemAllocNodeParams allocating(size_t bytes) {
  cudaMemAllocNodeParams parameters{};
  parameters.poolProps.allocType = cudaMemAllocationTypePinned;
  parameters.poolProps.location = {cudaMemLocationTypeDevice, 0};
  parameters.bytesize = bytes;
  return parameters;
}

static cudaError_t forkTo(cudaStream_t to) {
  cudaEventRecord(e, s);
  return cudaStreamWaitEvent(to, e);
}

static cudaError_t joinFrom(cudaStream_t from) {
  cudaEventRecord(e, from);
  return cudaStreamWaitEvent(s, e);
}

template <class Call>
static cudaError_t elsewhere(Call call) {
  cudaError_t result;
  std::thread([&] { result = call(); }).join();
  return result;
}
#define ELSEWHERE(...) elsewhere([&] { return __VA_ARGS__; })

static cudaError_t relaxedMalloc() {
  cudaStreamCaptureMode mode = Relaxed;
  cudaThreadExchangeStreamCaptureMode(&mode);
  const cudaError_t result = cudaMalloc(&p, 64);
  cudaThreadExchangeStreamCaptureMode(&mode);
  return result;
}

// Makes the call after one launch in a fresh capture, and prints what becomes of the capture.
template <class Call>
static void during(const char* what, cudaStreamCaptureMode mode, unsigned flags, Call call) {
  cudaStreamCreateWithFlags(&s, flags);
  cudaStreamCreate(&s2);
  cudaEventCreate(&e);
  cudaMalloc(&p, 64);
  cudaStreamBeginCapture(s, mode);
  launch(s);
  const cudaError_t result = call();
  cudaGetLastError();
  cudaStreamIsCapturing(s, &status);
  const cudaError_t next = launch(s), end = cudaStreamEndCapture(s, &g);
  size_t nodes = 0, edges = 0;
  if (end == cudaSuccess) {
    cudaGraphGetNodes(g, nullptr, &nodes);
    cudaGraphGetEdges(g, nullptr, nullptr, nullptr, &edges);
  }
  std::printf("  %s: %d, status %d, next %d, end %d, %zu nodes, %zu edges\n", what, result, status,
              next, end, nodes, edges);
  cudaDeviceSynchronize();
  cudaGetLastError();
}
#define TRY(...) during(#__VA_ARGS__, mode, flags, [&] { return __VA_ARGS__; })

static void unsafeCalls(cudaStreamCaptureMode mode, unsigned flags) {
  TRY(cudaMalloc(&p, 64));
  TRY(cudaFree(p));
  TRY(cudaMallocHost(&p, 64));
  TRY(cudaDeviceSynchronize());
  TRY(cudaStreamSynchronize(s));
  TRY(cudaStreamSynchronize(s2));
  TRY(cudaStreamSynchronize(0));
  TRY(cudaStreamQuery(s2));
  TRY(cudaEventSynchronize(earlier));
  TRY(cudaEventQuery(earlier));
  TRY(cudaMemcpy(pageable, d, 4, D2H));
  TRY(cudaMemset(d + 1, 0, 4));
  TRY(launch(cudaStreamLegacy));
  TRY(relaxedMalloc());
  TRY(ELSEWHERE(cudaMalloc(&p, 64)));
  TRY(ELSEWHERE(cudaStreamEndCapture(s, &g2)));
}

SCENARIO(captureGlobal) { unsafeCalls(Global, 0); }
SCENARIO(captureNonBlocking) { unsafeCalls(Global, cudaStreamNonBlocking); }
SCENARIO(captureThreadLocal) { unsafeCalls(Local, 0); }
SCENARIO(captureRelaxed) { unsafeCalls(Relaxed, 0); }

SCENARIO(captureCalls) {
  const cudaStreamCaptureMode mode = Global;
  const unsigned flags = 0;
  alignas(4096) static char page[4096];
  int* managed;
  cudaMallocManaged(&managed, 64);
  cudaGraphInstantiate(&x, chainOf(1));
  TRY(cudaStreamQuery(s));
  TRY(launch(s2));
  TRY(launch(cudaStreamPerThread));
  TRY(cudaError_t(launch(s, 2048) != cudaSuccess));
  TRY(cudaFree(nullptr));
  TRY(cudaMallocManaged(&p, 64));
  TRY(cudaHostRegister(page, 4096, 0));
  TRY(cudaMemcpyAsync(d, pageable, 4, H2D, s));
  TRY(cudaMemcpyAsync(pageable, d, 4, D2H, s));
  TRY(cudaMemcpyAsync(pinned, d, 0, D2H, s));
  TRY(cudaMemcpyAsync(pinned, d, 1 << 20, D2H, s));
  TRY(cudaMemcpyAsync(pageable, d, 4, D2H, s2));
  TRY(cudaMemcpyToSymbolAsync(table, pinned, 4, 0, H2D, s));
  TRY(cudaMemsetAsync(d, 0, 4, s));
  TRY(cudaMallocAsync(&p, 64, s));
  TRY(cudaMallocAsync(&p, 0, s));
  TRY(cudaMallocAsync(&p, 64, s2));
  TRY(cudaMallocAsync(&p, 64, s), cudaFreeAsync(p, s));
  TRY(cudaFreeAsync(p, s));
  TRY(cudaFreeAsync(p, s2));
  TRY(cudaStreamAttachMemAsync(s, managed));
  TRY(cudaLaunchHostFunc(s, [](void*) {}, nullptr));
  TRY(cudaStreamAddCallback(s, [](cudaStream_t, cudaError_t, void*) {}, nullptr, 0));
  TRY(cudaStreamBeginCapture(s, mode));
  TRY(cudaStreamIsCapturing(0, &status));
  TRY(cudaEventRecord(e, 0));
  TRY(cudaStreamWaitEvent(s, e));
  TRY(cudaStreamWaitEvent(s, earlier));
  TRY(cudaStreamWaitEvent(s, earlier, cudaEventWaitExternal));
  TRY(cudaEventRecordWithFlags(e, s, cudaEventRecordExternal));
  TRY(cudaEventRecord(e, s), cudaEventQuery(e));
  TRY(cudaEventRecord(e, s), cudaEventSynchronize(e));
  TRY(cudaEventRecord(e, s), cudaEventElapsedTime(&ms, earlier, e));
  TRY(forkTo(s2));
  TRY(forkTo(s2), launch(s2));
  TRY(forkTo(s2), launch(s2), joinFrom(s2));
  TRY(forkTo(s2), launch(s2), joinFrom(s2), cudaStreamDestroy(s2));
  TRY(forkTo(s2), launch(s2), cudaStreamDestroy(s2));
  TRY(forkTo(s2), cudaStreamEndCapture(s2, &g));
  TRY(forkTo(cudaStreamLegacy));
  TRY(cudaGraphLaunch(x, s));
  TRY(cudaGraphLaunch(x, s2));
  TRY(cudaGraphUpload(x, s));
  TRY(cudaStreamGetCaptureInfo(s, &status, nullptr, &g2), cudaGraphDestroy(g2));
  TRY(cudaStreamGetCaptureInfo(s, &status, nullptr, &g2), cudaGraphInstantiate(&x2, g2));
  TRY(cudaStreamUpdateCaptureDependencies(s, nullptr, nullptr, 0, cudaStreamSetCaptureDependencies));
  TRY(cudaEventRecord(e, s));
  SHOW(cudaEventQuery(e));
  SHOW(cudaEventSynchronize(e));
  SHOW(cudaEventElapsedTime(&ms, earlier, e));
  SHOW(cudaStreamWaitEvent(s2, e));
  SHOW(cudaEventRecord(e, s), cudaEventSynchronize(e));
  TRY(cudaStreamBeginCapture(s2, mode), launch(s2), joinFrom(s2));
  SHOW(cudaStreamEndCapture(s2, &g));
}

SCENARIO(captureEnds) {
  SHOW(cudaStreamBeginCapture(0, Global));
  SHOW(cudaStreamBeginCapture(s, cudaStreamCaptureMode(3)));
  SHOW(cudaStreamEndCapture(s, &g2));
  SHOW(cudaStreamUpdateCaptureDependencies(s, nullptr, nullptr, 0, 0));
  cudaGraphAddEmptyNode(&a, g, nullptr, 0);
  SHOW(cudaStreamBeginCaptureToGraph(s, g, &a, nullptr, 1, Global));
  const cudaGraphNode_t* last = nullptr;
  SHOW(cudaStreamGetCaptureInfo(s, &status, nullptr, &g2, &last, nullptr, &count));
  VALUE(g2 == g && count == 1 && last[0] == a);
  SHOW(launch(s));
  SHOW(cudaStreamEndCapture(s, nullptr));
  SHOW(cudaGraphGetEdges(g, nullptr, nullptr, nullptr, &count));
  VALUE(count);
  cudaStreamBeginCapture(s, Global);
  SHOW(cudaDeviceSynchronize());
  SHOW(cudaEventRecord(e, s));
  SHOW(cudaStreamGetCaptureInfo(s, &status));
  VALUE(status);
  SHOW(cudaMalloc(&p, 64));
  SHOW(cudaStreamEndCapture(s, &g2));
  VALUE(g2 == nullptr);
  cudaStreamBeginCapture(s2, Global);
  SHOW(cudaStreamDestroy(s2));
  SHOW(cudaMalloc(&p, 64));
}

SCENARIO(perThreadStream) {
  SHOW(cudaStreamBeginCapture_ptsz(0, Global));
  SHOW(cudaMemset3DAsync_ptsz({d, 64, 64, 4}, 1, {8, 2, 1}, 0));
  SHOW(cudaStreamEndCapture(cudaStreamPerThread, &g));
  VALUE(valueAt(d + 17));
  cudaGraphInstantiate(&x, g);
  SHOW(cudaGraphLaunch(x, cudaStreamPerThread));
  VALUE(valueAt(d + 17));
  SHOW(cudaStreamBeginCapture_ptsz(0, Global), cudaMemset_ptds(d, 0, 4));
  SHOW(cudaStreamEndCapture(cudaStreamPerThread, &g));
  SHOW(cudaStreamBeginCapture_ptsz(0, Global), cudaMemcpy_ptds(pinned, d, 4, D2H));
  SHOW(cudaStreamEndCapture(cudaStreamPerThread, &g));
  SHOW(cudaStreamBeginCapture(s, Global), cudaMemcpy_ptds(pinned, d, 4, D2H));
  SHOW(cudaStreamEndCapture(s, &g));
}

SCENARIO(edges) {
  SHOW(cudaGraphCreate(&g2, 1));
  SHOW(cudaGraphInstantiate(&x, g), cudaGraphLaunch(x, s));
  cudaGraphAddEmptyNode(&a, g, nullptr, 0);
  cudaGraphAddEmptyNode(&b, g, &a, 1);
  cudaGraphNode_t twice[] = {a, a}, foreign = nodeOf(chainOf(1));
  SHOW(cudaGraphAddEmptyNode(&c, g, twice, 2));
  SHOW(cudaGraphAddEmptyNode(&c, g, &foreign, 1));
  SHOW(cudaGraphAddEmptyNode(&c, g, nullptr, 1));
  SHOW(cudaGraphAddEmptyNode(nullptr, g, nullptr, 0));
  SHOW(cudaGraphAddDependencies(g, &a, &b, nullptr, 1));
  SHOW(cudaGraphAddDependencies(g, &a, &a, nullptr, 1));
  SHOW(cudaGraphAddDependencies(g, nullptr, nullptr, nullptr, 0));
  SHOW(cudaGraphRemoveDependencies(g, &b, &a, nullptr, 1));
  SHOW(cudaGraphAddEmptyNode(&c, g, &a, 1));
  SHOW(cudaGraphGetNodes(g, list, &(count = 2)));
  VALUE(count * 10 + (list[0] == a && list[1] == b));
  SHOW(cudaGraphGetNodes(g, list, &(count = 0)));
  SHOW(cudaGraphGetRootNodes(g, list, &(count = 2)));
  VALUE(count * 10 + (list[0] == a && list[1] == nullptr));
  SHOW(cudaGraphNodeGetDependentNodes(a, list, nullptr, &(count = 8)));
  VALUE(count * 10 + (list[0] == b && list[1] == c));
  SHOW(cudaGraphNodeGetDependencies(c, list, nullptr, &(count = 8)));
  VALUE(count * 10 + (list[0] == a));
  SHOW(cudaGraphGetEdges(g, list, list2, nullptr, &(count = 8)));
  VALUE(count * 10 + (list[1] == a && list2[1] == c));
  SHOW(cudaGraphAddDependencies(g, &b, &a, nullptr, 1));
  SHOW(cudaGraphInstantiate(&x, g));
  cudaGraphInstantiateParams how{};
  SHOW(cudaGraphInstantiateWithParams(&x, g, &how));
  VALUE(how.result_out);
  SHOW(cudaGraphDestroyNode(b));
  SHOW(cudaGraphInstantiate(&x, g));
  SHOW(cudaGraphClone(&g2, g));
  SHOW(cudaGraphNodeFindInClone(&b, c, g2));
  VALUE(b == nodeOf(g2, 1));
  SHOW(cudaGraphNodeFindInClone(&b, foreign, g2));
  SHOW(cudaGraphLaunch(nullptr, s));
  SHOW(cudaGraphInstantiate(&x, nullptr));
  SHOW(cudaGraphDestroy(nullptr));
  SHOW(cudaGraphExecDestroy(nullptr));
  SHOW(cudaGraphInstantiate(&x, g, 64));
  SHOW(cudaGraphInstantiate(&x, g, cudaGraphInstantiateFlagUpload));
  how.flags = cudaGraphInstantiateFlagUpload | cudaGraphInstantiateFlagUseNodePriority;
  SHOW(cudaGraphInstantiateWithParams(&x, g, &how));
  unsigned long long flags = 0;
  SHOW(cudaGraphExecGetFlags(x, &flags));
  VALUE(flags);
  g = chainOf(2);
  a = nodeOf(g), b = nodeOf(g, 1);
  cudaGraphEdgeData data{cudaGraphKernelNodePortProgrammatic, 0, cudaGraphDependencyTypeProgrammatic};
  SHOW(cudaGraphRemoveDependencies(g, &a, &b, nullptr, 1));
  SHOW(cudaGraphAddDependencies(g, &a, &b, &data, 1));
  SHOW(cudaGraphGetEdges(g, list, list2, nullptr, &(count = 1)));
  SHOW(cudaGraphGetEdges(g, list, list2, &(data = {}), &(count = 1)));
  VALUE(data.type);
}

SCENARIO(kernelNodes) {
  cudaKernelNodeParams kernel = adding(3), got{};
  SHOW(cudaGraphAddKernelNode(&a, g, nullptr, 0, &kernel));
  cudaGraphAddEmptyNode(&b, g, &a, 1);
  cudaGraphInstantiate(&x, g);
  VALUE(added());
  SHOW(cudaGraphKernelNodeSetParams(a, &(kernel = adding(5))));
  VALUE(added());
  SHOW(cudaGraphExecKernelNodeSetParams(x, a, &(kernel = adding(7))));
  VALUE(added());
  SHOW(cudaGraphKernelNodeGetParams(a, &got));
  VALUE(*(int*)got.kernelParams[1] * 10 + (got.func == (void*)add));
  SHOW(cudaGraphKernelNodeGetParams(nodeOf(chainOf(1, 9)), &got));
  VALUE(*(int*)got.kernelParams[1] * 10 + (got.func == (void*)add));
  SHOW(cudaGraphExecKernelNodeSetParams(x, nodeOf(chainOf(1)), &kernel));
  SHOW(cudaGraphExecKernelNodeSetParams(x, b, &kernel));
  SHOW(cudaGraphKernelNodeSetParams(b, &kernel));
  SHOW(cudaGraphKernelNodeGetParams(b, &got));
  SHOW(cudaGraphNodeSetEnabled(x, b, 0));
  SHOW(cudaGraphNodeSetEnabled(x, a, 0));
  SHOW(cudaGraphExecKernelNodeSetParams(x, a, &kernel));
  SHOW(cudaGraphNodeGetEnabled(x, a, &flag));
  VALUE(flag * 100 + added());
  SHOW(cudaGraphNodeSetEnabled(x, a, 1));
  VALUE(added());
  cudaKernelNodeAttrValue value{};
  value.priority = -2;
  SHOW(cudaGraphKernelNodeSetAttribute(a, cudaKernelNodeAttributePriority, &value));
  SHOW(cudaGraphKernelNodeSetAttribute(b, cudaKernelNodeAttributePriority, &value));
  SHOW(cudaGraphKernelNodeGetAttribute(a, cudaKernelNodeAttributePriority, &(value = {})));
  VALUE(value.priority);
  kernel.blockDim = {2048, 1, 1};
  VALUE(cudaGraphAddKernelNode(&c, g, nullptr, 0, &kernel) != cudaSuccess);
  kernel = adding(1), kernel.kernelParams = nullptr;
  SHOW(cudaGraphAddKernelNode(&c, g, nullptr, 0, &kernel));
  kernel = adding(1), kernel.func = nullptr;
  SHOW(cudaGraphAddKernelNode(&c, g, nullptr, 0, &kernel));
}

SCENARIO(copyNodes) {
  cudaMemsetParams fill{d, 0, 0x01020304, 4, 2, 1};
  SHOW(cudaGraphAddMemsetNode(&a, g, nullptr, 0, &fill));
  SHOW(cudaGraphAddMemsetNode(&b, g, &a, 1, &(fill = {d + 2, 16, 0x0506, 2, 2, 2})));
  SHOW(cudaGraphAddMemcpyNodeToSymbol(&c, g, &b, 1, table, d + 6, 4, 4, D2D));
  SHOW(cudaGraphAddMemcpyNodeFromSymbol(&c, g, &(b = c), 1, pinned, table, 4, 4, D2H));
  cudaGraphInstantiate(&x, g);
  cudaGraphLaunch(x, s);
  VALUE(valueAt(d + 1));
  VALUE(*pinned);
  SHOW(cudaGraphExecMemsetNodeSetParams(x, a, &(fill = {d, 0, 9, 1, 12, 1})));
  SHOW(cudaGraphExecMemcpyNodeSetParams1D(x, c, pinned + 1, d, 4, D2H));
  cudaGraphLaunch(x, s);
  VALUE(valueAt(d) == pinned[1] ? pinned[1] : 0);
  SHOW(cudaGraphExecMemcpyNodeSetParams1D(x, c, d + 9, d, 4, D2D));
  SHOW(cudaGraphExecMemcpyNodeSetParams1D(x, c, pageable, d, 4, D2H));
  SHOW(cudaGraphExecMemcpyNodeSetParams1D(x, c, pinned, d, 0, D2H));
  SHOW(cudaGraphMemcpyNodeSetParams1D(c, d + 9, d, 4, D2D));
  SHOW(cudaGraphMemsetNodeGetParams(a, &fill));
  VALUE(fill.value + fill.elementSize * 100 + fill.width * 10 + fill.height);
  cudaMemcpy3DParms copy{};
  SHOW(cudaGraphMemcpyNodeGetParams(nodeOf(CAPTURED(cudaMemcpyAsync(pinned, d, 24, D2H, s))), &copy));
  VALUE(copy.extent.width * 100 + copy.kind * 10 + (copy.srcPtr.ptr == d && copy.dstPtr.ptr == pinned));
  VALUE(copy.srcPtr.pitch);
  SHOW(cudaGraphAddMemcpyNode(&c, g, nullptr, 0, &copy));
  SHOW(cudaGraphAddMemsetNode(&c, g, nullptr, 0, &(fill = {d, 0, 0, 3, 1, 1})));
  SHOW(cudaGraphAddMemsetNode(&c, g, nullptr, 0, &(fill = {d, 0, 0, 4, 1 << 24, 1})));
  SHOW(cudaGraphAddMemsetNode(&c, g, nullptr, 0, &(fill = {d, 0, 0, 4, 0, 1})));
  SHOW(cudaGraphAddMemsetNode(&c, g, nullptr, 0, &(fill = {d, 0, 256, 1, 4, 1})));
  SHOW(cudaGraphAddMemsetNode(&c, g, nullptr, 0, &(fill = {(char*)d + 1, 0, 0, 4, 1, 1})));
  SHOW(cudaGraphAddMemcpyNode1D(&c, g, nullptr, 0, d, pinned, 1 << 26, H2D));
  SHOW(cudaGraphAddMemcpyNode1D(&c, g, nullptr, 0, d, pinned, 0, H2D));
}

SCENARIO(otherNodes) {
  cudaHostNodeParams host{[](void* at) { ++*(int*)at; }, pageable};
  cudaGraphAddEventWaitNode(&a, g, nullptr, 0, earlier);
  SHOW(cudaGraphAddHostNode(&b, g, &a, 1, &host));
  SHOW(cudaGraphAddChildGraphNode(&c, g, &b, 1, g2 = chainOf(2, 3)));
  SHOW(cudaGraphAddEventRecordNode(&a, g, &c, 1, e));
  VALUE(typeOf(nodeOf(g)) * 1000 + typeOf(b) * 100 + typeOf(c) * 10 + typeOf(a));
  SHOW(cudaGraphChildGraphNodeGetGraph(c, &g3));
  VALUE(g3 == g2);
  SHOW(cudaGraphDestroy(g2));
  cudaGraphInstantiate(&x, g);
  VALUE(added());
  SHOW(cudaEventElapsedTime(&ms, earlier, e));
  host.userData = pageable + 1;
  SHOW(cudaGraphExecHostNodeSetParams(x, b, &host));
  SHOW(cudaGraphExecChildGraphNodeSetParams(x, c, chainOf(2, 4)));
  VALUE(added());
  VALUE(pageable[0] * 10 + pageable[1]);
  cudaKernelNodeParams kernel = adding(10);
  SHOW(cudaGraphExecKernelNodeSetParams(x, nodeOf(g3), &kernel));
  VALUE(added());
  SHOW(cudaGraphExecChildGraphNodeSetParams(x, c, chainOf(3)));
  SHOW(cudaGraphExecEventRecordNodeSetEvent(x, a, earlier));
  SHOW(cudaGraphEventWaitNodeSetEvent(a, earlier));
  SHOW(cudaGraphAddEventRecordNode(&a, g, nullptr, 0, nullptr));
  SHOW(cudaGraphAddHostNode(&b, g, nullptr, 0, &(host = {})));
  SHOW(cudaGraphDestroy(g3));
}

#define UPDATE(...) update(#__VA_ARGS__, __VA_ARGS__)
static void update(const char* what, cudaGraph_t with) {
  cudaGraphExecUpdateResultInfo info{};
  const cudaError_t result = cudaGraphExecUpdate(x, with, &info);
  std::printf("  %s: %d, result %d, node %d\n", what, result, info.result, info.errorNode != nullptr);
  cudaGetLastError();
}

SCENARIO(updates) {
  cudaGraphInstantiate(&x, chainOf(2));
  UPDATE(chainOf(2, 1, other));
  UPDATE(chainOf(2, 5));
  UPDATE(chainOf(3));
  UPDATE(CAPTURED(launch(s), cudaMemsetAsync(d, 0, 4, s)));
  UPDATE(CAPTURED(forkTo(s2), launch(s), launch(s2), joinFrom(s2)));
  VALUE(added());
  cudaGraphInstantiate(&x, CAPTURED(cudaMemcpyAsync(pinned, d, 4, D2H, s)));
  UPDATE(CAPTURED(cudaMemcpyAsync(pinned + 1, d, 8, D2H, s)));
  UPDATE(CAPTURED(cudaMemcpyAsync(d, pinned, 4, H2D, s)));
  cudaGraphInstantiate(&x, CAPTURED(cudaMemsetAsync(d, 0, 4, s)));
  UPDATE(CAPTURED(cudaMemsetAsync(d, 1, 64, s)));
  cudaGraphInstantiate(&x, CAPTURED(cudaMallocAsync(&p, 64, s), cudaFreeAsync(p, s)));
  UPDATE(CAPTURED(cudaMallocAsync(&p, 128, s), cudaFreeAsync(p, s)));
}

static void showGraphMemory(const char* when) {
  size_t bytes[4] = {};
  for (int i = 0; i < 4; ++i) cudaDeviceGetGraphMemAttribute(0, cudaGraphMemAttributeType(i), bytes + i);
  std::printf("  %s: %zu %zu %zu %zu KiB\n", when, bytes[0] >> 10, bytes[1] >> 10, bytes[2] >> 10, bytes[3] >> 10);
}
#define FOOTPRINT(...) ((__VA_ARGS__), cudaDeviceSynchronize(), showGraphMemory(#__VA_ARGS__))

SCENARIO(memoryNodes) {
  cudaMemAllocNodeParams memory = allocating(64);
  SHOW(cudaGraphAddMemAllocNode(&a, g, nullptr, 0, &memory));
  p = (int*)memory.dptr;
  SHOW(cudaGraphMemAllocNodeGetParams(a, &(memory = {})));
  VALUE(memory.bytesize * 10 + (memory.dptr == p));
  cudaGraphAddEmptyNode(&b, g, &a, 1);
  SHOW(cudaGraphClone(&g2, g));
  SHOW(cudaGraphAddChildGraphNode(&c, chainOf(1), nullptr, 0, g));
  SHOW(cudaGraphDestroyNode(b));
  SHOW(cudaGraphRemoveDependencies(g, &a, &b, nullptr, 1));
  SHOW(cudaGraphAddMemAllocNode(&c, g, nullptr, 0, &(memory = allocating(0))));
  SHOW(cudaGraphAddMemFreeNode(&c, g, &a, 1, d));
  FOOTPRINT(cudaGraphInstantiate(&x, g));
  SHOW(cudaGraphInstantiate(&x2, g));
  FOOTPRINT(cudaGraphLaunch(x, s));
  SHOW(cudaGraphLaunch(x, s));
  FOOTPRINT(cudaDeviceGraphMemTrim(0));
  FOOTPRINT(cudaFreeAsync(p, s));
  FOOTPRINT(cudaDeviceGraphMemTrim(0));
  SHOW(cudaGraphExecDestroy(x));
  SHOW(cudaGraphInstantiate(&x, g, cudaGraphInstantiateFlagAutoFreeOnLaunch));
  SHOW(cudaGraphLaunch(x, s), cudaGraphLaunch(x, s));
  cudaGraphCreate(&g2, 0);
  SHOW(cudaGraphAddMemFreeNode(&c, g2, nullptr, 0, p));
  SHOW(cudaGraphAddMemFreeNode(&b, g2, &c, 1, p));
  SHOW(cudaGraphInstantiate(&x2, g2), cudaGraphLaunch(x2, s));
  SHOW(cudaGraphLaunch(x2, s));
  FOOTPRINT(cudaGraphExecDestroy(x));
  g = CAPTURED(cudaMallocAsync(&q, 40 << 20, s), cudaFreeAsync(q, s));
  FOOTPRINT(cudaGraphInstantiate(&x, g), cudaGraphLaunch(x, s));
  FOOTPRINT(cudaDeviceGraphMemTrim(0));
  FOOTPRINT(cudaDeviceSetGraphMemAttribute(0, cudaGraphMemAttrUsedMemHigh, &(count = 0)));
  SHOW(cudaDeviceSetGraphMemAttribute(0, cudaGraphMemAttrUsedMemCurrent, &(count = 0)));
  SHOW(cudaDeviceGraphMemTrim(7));
  cudaGraphCreate(&g2, 0);
  SHOW(cudaGraphAddMemFreeNode(&c, g2, nullptr, 0, q));
  cudaGraphAddMemAllocNode(&a, g2, nullptr, 0, &(memory = allocating(64)));
  SHOW(cudaGraphAddMemFreeNode(&c, g2, nullptr, 0, memory.dptr));
}

static cudaGraphConditionalHandle handle;
static cudaGraph_t* bodies;
static cudaError_t addConditional(cudaGraphConditionalNodeType type, unsigned size, size_t after) {
  cudaGraphNodeParams node = {cudaGraphNodeTypeConditional};
  node.conditional = {handle, type, size};
  const cudaError_t result = cudaGraphAddNode(&b, g, &a, nullptr, after, &node);
  if (result == cudaSuccess) bodies = node.conditional.phGraph_out;
  return result;
}

SCENARIO(conditionalNodes) {
  for (const auto type : {cudaGraphCondTypeIf, cudaGraphCondTypeSwitch}) {
    for (unsigned value = 0; value < 3; ++value) {
      cudaGraphCreate(&g, 0);
      cudaGraphConditionalHandleCreate(&handle, g);
      void* arguments[] = {&handle, &value};
      cudaKernelNodeParams kernel{(void*)choose, {1, 1, 1}, {1, 1, 1}, 0, arguments, nullptr};
      cudaGraphAddKernelNode(&a, g, nullptr, 0, &kernel);
      addConditional(type, 2, 1);
      for (int i : {0, 1}) cudaGraphAddKernelNode(&c, bodies[i], nullptr, 0, &(kernel = adding(i + 1)));
      cudaGraphInstantiate(&x, g);
      VALUE(type * 100 + value * 10 + added());
    }
  }
  cudaGraphCreate(&g, 0);
  SHOW(cudaGraphConditionalHandleCreate(&handle, g, 1, 2));
  SHOW(cudaGraphConditionalHandleCreate(&handle, g, 1, cudaGraphCondAssignDefault));
  cudaGraphInstantiateParams how{};
  SHOW(cudaGraphInstantiateWithParams(&x, g, &how));
  VALUE(how.result_out);
  SHOW(addConditional(cudaGraphCondTypeWhile, 2, 0));
  SHOW(addConditional(cudaGraphCondTypeIf, 3, 0));
  SHOW(addConditional(cudaGraphCondTypeWhile, 1, 0));
  SHOW(addConditional(cudaGraphCondTypeWhile, 1, 0));
  cudaStreamBeginCaptureToGraph(s, bodies[0], nullptr, nullptr, 0, Global);
  whileBelow<<<1, 1, 0, s>>>(handle, d, 20);
  cudaStreamEndCapture(s, nullptr);
  SHOW(cudaGraphInstantiate(&x, g));
  VALUE(added());
  VALUE(added());
  SHOW(cudaGraphInstantiate(&x2, g));
  SHOW(cudaGraphClone(&g2, g));
  SHOW(cudaGraphExecDestroy(x));
  cudaHostNodeParams host{[](void*) {}, nullptr};
  SHOW(cudaGraphAddHostNode(&c, bodies[0], nullptr, 0, &host));
  SHOW(cudaGraphInstantiateWithParams(&x, g, &how));
  VALUE(how.result_out);
}

static void showPool(const char* when) {
  unsigned long long bytes[5] = {};
  for (int i = 0; i < 5; ++i) cudaMemPoolGetAttribute(pool, cudaMemPoolAttr(4 + i), bytes + i);
  std::printf("  %s: threshold %llu, reserved %llu %llu, used %llu %llu\n", when, bytes[0], bytes[1],
              bytes[2], bytes[3], bytes[4]);
}
#define COUNTERS(...) ((__VA_ARGS__), showPool(#__VA_ARGS__))

SCENARIO(poolCounters) {
  COUNTERS(cudaDeviceGetDefaultMemPool(&pool, 0));
  COUNTERS(cudaMallocAsync(&p, 100, s));
  COUNTERS(cudaMallocAsync(&q, 1000, s));
  COUNTERS(cudaFreeAsync(p, s), cudaStreamSynchronize(s));
  COUNTERS(cudaFreeAsync(q, s));
  COUNTERS(cudaStreamSynchronize(s));
  cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &(count = 40 << 20));
  COUNTERS(cudaMallocAsync(&p, 100 << 20, s), cudaFreeAsync(p, s));
  COUNTERS(cudaDeviceSynchronize());
  COUNTERS(cudaMemPoolTrimTo(pool, 1));
  COUNTERS(cudaMemPoolTrimTo(pool, 0));
  COUNTERS(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrUsedMemHigh, &(count = 0)));
  COUNTERS(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReservedMemHigh, &(count = 0)));
}

SCENARIO(pools) {
  cudaMemPool_t standard, current;
  cudaDeviceGetDefaultMemPool(&standard, 0);
  SHOW(cudaMallocAsync(&p, size_t(1) << 50, s));
  SHOW(cudaMemPoolDestroy(standard));
  SHOW(cudaDeviceGetDefaultMemPool(&pool, 7));
  SHOW(cudaMemPoolSetAttribute(standard, cudaMemPoolAttrUsedMemCurrent, &(count = 0)));
  SHOW(cudaMemPoolSetAttribute(standard, cudaMemPoolAttrUsedMemHigh, &(count = 1)));
  SHOW(cudaMemPoolGetAttribute(standard, cudaMemPoolAttr(99), &count));
  int reuse[2] = {7, 7};
  SHOW(cudaMemPoolGetAttribute(standard, cudaMemPoolReuseAllowOpportunistic, reuse));
  VALUE(reuse[0] * 10 + reuse[1]);
  SHOW(cudaMallocFromPoolAsync((void**)&p, 64, nullptr, s));
  cudaMemPoolProps properties{};
  SHOW(cudaMemPoolCreate(&pool, &properties));
  properties = allocating(0).poolProps;
  properties.location.id = 7;
  SHOW(cudaMemPoolCreate(&pool, &properties));
  properties.location.id = 0;
  properties.maxSize = 32 << 20;
  SHOW(cudaMemPoolCreate(&pool, &properties));
  cudaMemAccessDesc access{properties.location, cudaMemAccessFlagsProtReadWrite};
  SHOW(cudaMemPoolSetAccess(pool, &access, 1));
  access.flags = cudaMemAccessFlagsProtNone;
  SHOW(cudaMemPoolSetAccess(pool, &access, 1));
  SHOW(cudaMemPoolGetAccess(&access.flags, pool, &access.location));
  VALUE(access.flags);
  SHOW(cudaMallocFromPoolAsync((void**)&p, 33 << 20, pool, s));
  SHOW(cudaDeviceSetMemPool(0, pool));
  COUNTERS(cudaMallocAsync(&p, 32 << 20, s));
  SHOW(cudaMemPoolDestroy(pool));
  SHOW(cudaDeviceGetMemPool(&current, 0));
  VALUE(current == standard);
  SHOW(cudaFreeAsync(p, s));
}

int main(int argc, char** argv) {
  if (argc < 2) {
    for (const auto& scenario : scenarios) std::puts(scenario.first.c_str());
    return 0;
  }
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  std::puts(argv[1]);
  cudaMalloc(&d, 4096);
  cudaMemset(d, 0, 4096);
  cudaMallocHost(&pinned, 4096);
  cudaStreamCreate(&s);
  cudaStreamCreate(&s2);
  cudaEventCreate(&e);
  cudaEventCreate(&earlier);
  cudaGraphCreate(&g, 0);
  add<<<1, 1>>>(d, 0);
  cudaEventRecord(earlier, s);
  cudaDeviceSynchronize();
  scenarios.at(argv[1])();
}
