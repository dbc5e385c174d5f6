#pragma once

#include "cuda/protocol/protocol.h"

// What the worker asks and is told about itself. CUDA's calls are in calls.h.
namespace gridstride::protocol {

// Unmapped bytes on each side of a host buffer or a shared mapping.
inline constexpr Word kGuardBytes = Word{16} << 20;

// The reply that is one address, handle or number.
struct Value {
  Word value;
};

// Requests.

struct Ready {  // the reply is a command; the payload is what the last one gave
  Word result;
  Word gpuStatus;  // see gpu.h
};
struct NameFile {       // payload: a source file's path
  using Reply = Value;  // its number, or 0 if it is not the student's
};
struct Fault {  // payload: the file of the header's function that the student called, if any
  Word signal, address;
  Flag wrote, stackOverflowed;
};
struct GpuFault {};    // a kernel failed on a real GPU; payload: the driver's words
struct Stuck {};       // the answer to SIGXCPU, for its line
struct Exit {};        // the program has called exit()
struct Lacks {};       // the call that Header::name gives is not implemented
struct NoSuchFile {};  // payload: the relative path of a file that the program failed to open
struct HostFree {      // of a pointer that malloc did not give
  Word address;
  Flag freedBefore;
};
struct HeapNote {  // malloc has refused so many bytes, or the heap has grown a long way to so many
  Word bytes;
  Flag refused;
};
struct ReadClock {
  using Reply = Value;  // nanoseconds
};
struct Sleep {
  Word nanoseconds;
};

// Directives. The worker answers those that have a Reply.

enum class HostObject : Word { Unknown, Heap, FreedHeap, Variable };

struct Done {
  Flag succeeded;
};
struct Described {  // payload: its name
  HostObject kind = HostObject::Unknown;
  Word base = 0, size = 0;
  Word targetSize = 0;  // of what it points to, if it is a pointer
  bool valid() const { return kind <= HostObject::Variable; }
};

struct Read {
  Word address, bytes;
  using Reply = Done;  // payload: the bytes
};
struct Write {  // payload: the bytes
  Word address;
  using Reply = Done;
};
struct Describe {
  Word address;
  using Reply = Described;
};
struct FindBlock {  // the heap block that the address is in or beside
  Word address;
  struct Reply {  // payload: the name of a variable that points to it; the line is its malloc's
    Flag found, freed;
    Word base, size, elementSize;
    Word freedFile, freedLine;
  };
};
struct Map {
  Word offset, bytes;   // in the shared file
  using Reply = Value;  // the address, or 0
};
struct Unmap {
  Word address;
};
struct Print {  // payload: the text
  Flag toErrorOutput;
};

// Commands. The next Ready has the result.

struct Load {            // the student's object; always the first
  Flag marksUnfilled;    // what it gets from malloc or new[] is undefined
  Flag tellsOfUnfilled;  // and host code's use of that is reported
  Flag onlyProves;       // as RuntimeOptions::onlyProves
};
struct ListFunctions {};  // payload: a name; see session/function_list.cpp for the result
struct MakeHostBuffer {   // gives the address
  Word bytes;
};
struct CallFunction {  // payload: each argument's size as a Word, their bytes, the symbol
  Word argumentCount;  // it gives whether it was called, and the value's bytes
};
struct RunMain {};  // payload: arguments, each ending in a zero byte; Ready means there is no main
struct FlushOutput {};
struct Finish {};

}  // namespace gridstride::protocol
