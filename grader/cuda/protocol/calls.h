#pragma once

#include "base/target.h"
#include "cuda/protocol/messages.h"

// The requests that the stand-in makes of CUDA's calls. Each has a handler in cuda/calls.
namespace gridstride::protocol {

// Stream handles as CUDA defines them. Handles of made streams and events lie far above.
inline constexpr Word kLegacyStream = 1, kPerThreadStream = 2;

struct Report {  // a call that the stand-in has answered
  Word status;
  Flag meetsFault;  // a kernel's fault fails it
};
struct LastError {
  Flag clear;
};
struct SetHeap {
  Word bytes;
};
struct SetPrintBuffer {
  Word bytes;
};
struct Reset {};
struct MemoryInfo {
  struct Reply {
    Word totalBytes, freeBytes, heapBytes, printBufferBytes;
  };
};

enum class Memory : Word { Pageable, Device, Managed, Pinned, StreamOrdered };

struct Allocate {
  Memory kind;
  Word bytes, pointer, stream;  // `pointer` is where the address goes
  Word flags;                   // of pinned memory
  Word rowBytes, pitch;         // of pitched memory
  Word pool;                    // of stream-ordered memory; 0 for the current one
  using Reply = Value;
  bool valid() const { return kind != Memory::Pageable && kind <= Memory::StreamOrdered; }
};
struct Free {
  Memory kind;
  Word address, stream;
  bool valid() const { return Allocate{kind}.valid(); }
};
struct Register {
  Word address, bytes, flags;
};
struct Unregister {
  Word address;
};
struct PointerInfo {
  Word address;
  struct Reply {
    Memory kind;
    Word base, bytes, flags;
  };
};

struct Rows {
  Word address, pitch;
};
struct Copy {
  Rows to, from;
  Word width, height;
  Word kind;  // a cudaMemcpyKind, or whatever the program gave for one
  Flag async;
  Word stream;
  Flag toSymbol, fromSymbol;
};
struct Fill {
  Rows to;
  Word value, width, height;
  Flag async;
  Word stream;
  Word elementSize;  // of a memset node; `width` is still in bytes
  bool valid() const { return elementSize <= 4; }
};

// A module is numbered by the order of registration. The payload of the next three is a name.
struct PlaceManaged {
  Word module, bytes;
  using Reply = Value;
};
struct FindSymbol {
  Word module, hostAddress;
  struct Reply {
    Word address, bytes;
  };
};
struct Extent {
  Word x, y, z;
};
struct FindKernel {
  Word module, hostFunction;
  struct Reply {  // payload: each parameter's size as a Word
    Word kernel, staticSharedBytes, maxThreads, architecture, dynamicSharedLimit;
    Extent cluster;  // as declared; all 0 if it is not
    Flag needsCluster;
  };
};
struct LoadManaged {};
struct KernelNeeds {  // in the optimised build
  Word kernel;
  struct Reply {
    Word registers, localBytes, sharedBytes, constantBytes;
  };
};
struct SetStack {
  Word bytes;
};
struct SetPendingLaunches {
  Word count;
};
struct GetPendingLaunches {
  using Reply = Value;
};
struct GetStack {
  using Reply = Value;
};
struct SetSharedLimit {
  Word kernel, bytes;
  bool valid() const { return bytes <= kTarget.sharedPerBlockOptIn; }
};
struct Clustering {
  Extent size;  // all 0 if none is asked for
  Flag large;   // a size that is not portable is allowed
};
struct Launch {  // payload: the arguments
  Word kernel;
  Extent grid, block;
  Word sharedBytes, stream;
  Flag cooperative;
  Word cudaMajor;
  Clustering clustering;
  Flag startsEarly;  // a programmatic dependent launch
};

// A request on a stream or an event that does not exist fails before it reaches its handler.
struct OnStream {
  Word stream;
};
struct OnEvent {
  Word event;
};

struct StreamCreate {
  Flag nonBlocking;
  using Reply = Value;
};
struct StreamDestroy : OnStream {};
struct StreamSync : OnStream {};
struct StreamQuery : OnStream {};
struct StreamWait : OnStream, OnEvent {
  Flag external;  // it is to be a node of the graph that is being captured
};
struct StreamHint : OnStream {};  // work that touches nothing, such as a prefetch
struct Callback : OnStream {      // a host function is about to run
  Word function, data;            // if it can be captured
  struct Reply {
    Word fault;     // the status to give it
    Flag captured;  // so it does not run now
  };
};
struct CallbackEnd {};
struct DeviceSync {};
struct EventCreate {
  Flag timed;
  using Reply = Value;
};
struct EventDestroy : OnEvent {};
struct EventRecord : OnEvent, OnStream {
  Flag external;  // as for StreamWait
};
struct EventSync : OnEvent {};
struct EventQuery : OnEvent {};
struct EventElapsed {
  Word start, stop;
  using Reply = Value;  // a float's bits
};

}  // namespace gridstride::protocol
