#pragma once

#include <array>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "cuda/ending.h"
#include "cuda/options.h"
#include "cuda/pools.h"
#include "cuda/protocol/calls.h"
#include "cuda/protocol/channel.h"
#include "cuda/protocol/shared_file.h"
#include "cuda/streams/schedule.h"
#include "cuda/textures/arrays.h"

// What the runtime's families of calls share. Nothing outside cuda/ uses it.
namespace gridstride::cuda {

class Captures;
class Check;
class Graphs;
class Repeats;
struct LibraryState;

// Ends the session. Its finding has been made.
struct Stop {
  Ending ending;
};

// What the runtime knows of an allocation beyond what the device does.
struct AllocationRecord {
  device::Allocation* allocation = nullptr;
  protocol::Memory kind = protocol::Memory::Device;
  std::string name;               // of the pointer that it was allocated through, if known
  std::uint64_t elementSize = 0;  // by that pointer's type
  Message madeBy;                 // "cudaMalloc"; empty if it is not the student's to free
  std::unique_ptr<SharedFile::Piece> shared;
  bool registered = false;  // it stays the worker's own, so kernels work on the mirror
  device::Pages mirror;
  bool reset = false;       // cudaDeviceReset has freed it
  std::uint64_t pool = 0;   // that it came from, if it is in a stream's order
  std::uint64_t graph = 0;  // whose node allocates it
  std::set<std::uint64_t> freeingGraphs;
  std::uint64_t flags = 0;                // of pinned memory
  std::uint64_t rowBytes = 0, pitch = 0;  // of pitched memory
  const char* freedBy = nullptr;          // of a CUDA array
};

struct Event {
  bool timed = true;
  std::optional<Point> recorded;
  std::size_t logIndex = 0;
  Entry entry;
  bool asked = false;         // for its time, since it was recorded
  std::uint64_t capture = 0;  // the one in which it was last recorded, if any
};

struct LoadedKernel {
  const device::Kernel* code = nullptr;
  std::string name;
  std::uint64_t dynamicSharedLimit = 0;
  bool sharesAtomics = false;  // with the host: its module has some of system scope
  std::size_t module = 0;
  bool hasRun = false;
  bool sizedStack = false;  // it has run since the limit was set, and the driver made room for it
  std::uint64_t hostFunction = 0;
};

struct LoadedModule {
  device::Program* program = nullptr;  // null until it is first needed
  std::map<std::string, device::Allocation*> managedVariables;
};

inline constexpr std::uint64_t kPrintBufferBytes = 8'650'752;  // as recorded on a card

struct State {
  State(const RuntimeOptions& options, Transport& transport);
  ~State();

  RuntimeOptions options;
  TimeModel timeModel;
  Channel channel;
  SharedFile sharedFile;
  device::Device device;
  Schedule schedule;
  std::unique_ptr<Repeats> repeats;
  std::unique_ptr<Graphs> graphs;
  std::unique_ptr<Captures> captures;
  Pools pools;
  std::shared_ptr<LibraryState> libraries;  // null until one is called

  // Of the request that is being served.
  struct Serving {
    bool perThreadStream = false;  // is what stream 0 means
    bool captured = false;         // so there is nothing for it to wait for
  } serving;

  std::map<const device::Allocation*, AllocationRecord> records;  // freed ones too
  std::map<std::uint64_t, AllocationRecord*> liveRecords;         // by address
  std::vector<HostObject> hostBuffers;
  Arrays arrays;
  std::vector<std::string> textureDescriptions;  // as the program gave them, by handle
  std::uint64_t registeredBytes = 0, allocatedBytes = 0;
  std::optional<RelatedLine> emptyAllocation;  // the first, which a null pointer may come from
  std::uint64_t heapBytes = device::Launch{}.heapBytes;
  std::uint64_t stackBytes = kTarget.stackPerThread;  // as it was set; see resources/stack_limit.h
  std::uint64_t pendingLaunches = kTarget.pendingLaunches;
  std::uint64_t printBufferBytes = kPrintBufferBytes;
  std::vector<SourceLine> hostHeapGrewAt;    // each time by a long way
  std::optional<RelatedLine> refusedMalloc;  // the first, which a null pointer may come from

  std::vector<LoadedModule> modules;
  std::deque<LoadedKernel> kernels;
  std::map<std::uint64_t, Event> events;
  std::uint64_t eventsMade = 0;
  std::map<std::uint32_t, StreamId> threadStreams;
  std::map<std::uint32_t, Status> lastErrors;  // for each host thread
  // The threads that are running a host function for a stream, each with its own last error.
  std::map<std::uint32_t, Status> inHostFunction;

  // A kernel's fault is returned by every call from the first synchronisation after it.
  Status fault = Status::Success;
  bool faultSeen = false;
  std::array<int, 4> operationsSeen = {};  // by Injection::Target

  // Kernels' text, which the host sees at its next synchronisation.
  std::string printed, printedErrors;

  double now = 0;
  int pollsInVain = 0;
  std::uint64_t hostSteps = 0;
  std::uint64_t budgetLeft;
  std::vector<Call> log;
  bool logTruncated = false;
  std::optional<Ending> exit;  // the program has called exit(), and its handlers may be running

  std::vector<std::unique_ptr<Check>> checks;
  std::vector<Finding> findings;  // as they happened; firstCauses() chooses among them

  void report(Finding finding);
  // Reports what ends the program, and throws Stop.
  [[noreturn]] void stop(Finding finding, Ending::Kind kind, int status = 0);

  // notify(&Check::onWait, point)
  template <class Member, class... Arguments>
  void notify(Member event, Arguments&&... arguments) {
    for (const auto& each : checks) (*each.*event)(arguments...);
  }

  // For the handler of a request that is one check's own.
  template <class T>
  T& check() {
    T* found = nullptr;
    for (std::size_t i = 0; found == nullptr; ++i) found = dynamic_cast<T*>(checks.at(i).get());
    return *found;
  }

  // Takes from the budget, and stops the program when that is spent.
  void charge(std::uint64_t cost, const SourceLine& where);

  // The program wants more of something than the simulator keeps. With a budget that is taken for
  // an endless loop, and otherwise it is an Error.
  [[noreturn]] void exceed(std::size_t most, const char* things, const SourceLine& where);

  // What a call gives without being carried out, if anything: after a fault, or in a host function.
  std::optional<Status> refusalOf(const Call& call, bool meetsFault) const;

  // False for a handle that is no event's. One that was is reported.
  bool hasEvent(std::uint64_t handle, const Call& call);

  // Null for a handle that is no pool's. One that was is reported.
  Pool* poolOf(std::uint64_t handle, const Call& call);

  // Counts an operation, and gives its error if it is the one to fail.
  std::optional<Status> inject(Injection::Target target, Call& call);

  // Sets the call's stream. False for a handle that is no stream's.
  bool chooseStream(std::uint64_t handle, Call& call);

  // The host waits until the point. Gives the fault, if a kernel has had one.
  Status waitFor(const Point& point);
  void flushPrinted();

  void addToLog(Call call);
  void record(Event& event, Call& call);  // in the call's stream

  // It runs on the caller's thread here, but has one of its own on a real machine. It may use what
  // came before it, and may tell any thread so in ways that we cannot see.
  void beginHostFunction(std::uint32_t thread, const Point& after);
  void endHostFunction(std::uint32_t thread);

  AllocationRecord& addRecord(device::Allocation& allocation, protocol::Memory kind);
  // Pinned or managed memory, mapped in the worker too. Null if there is no room.
  AllocationRecord* addShared(protocol::Memory kind, std::uint64_t size, device::Label label);
  AllocationRecord* recordOf(const device::Allocation* allocation);
  LoadedKernel& kernelOf(std::uint64_t number);

  // The allocation, live or freed, that a pointer is into or, on the device, has strayed from. Null
  // for ordinary host memory.
  device::Allocation* allocationAt(std::uint64_t address);

  // The host buffer that the address is in or near.
  const HostObject* hostBufferNear(std::uint64_t address) const;
  HostObject hostObjectAt(std::uint64_t address);  // that, or else what the worker knows
  Place placeOf(std::uint64_t address, const device::Allocation* allocation) const;

  // As host code knows them: "d_a", "d_a[16]".
  Message nameOf(const device::Allocation& allocation);
  Message elementOf(const device::Allocation& allocation, std::uint64_t address);
  std::uint64_t elementSizeOf(const device::Allocation& allocation);  // 0 if unknown
};

// Adds the line to those that take part in the finding, if it is known.
void relate(Finding& finding, const SourceLine& where, Message role);

// What host code calls it, or else the line that made it.
Message nameOfHostArray(const std::string& name, const SourceLine& madeAt);

// That of an allocation which failed.
Message roleOfRefused(std::uint64_t bytes);

// The simulator's checks need each allocation to begin on a whole word.
constexpr std::uint64_t wordOf(std::uint64_t address) { return address / 4 * 4; }

inline constexpr std::uint64_t kStreamHandles = 0x5712'0000'0000, kEventHandles = 0x5e7e'0000'0000;

}  // namespace gridstride::cuda
