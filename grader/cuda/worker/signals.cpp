#include "cuda/worker/signals.h"

#include <unistd.h>

#include <atomic>
#include <csetjmp>
#include <csignal>
#include <cstring>
#include <string>

#include "cuda/worker/debug_info.h"
#include "cuda/worker/link.h"
#include "cuda/worker/own_heap.h"
#include "cuda/worker/watch.h"

namespace gridstride::worker {
namespace {

// A call's pushes, and a leaf function's variables, lie this far below the stack pointer at most.
constexpr std::uint64_t kBelowStackPointer = 4096;

alignas(16) char handlerStack[1 << 20];
thread_local std::uint64_t stackTop = 0;  // known for the main thread only
thread_local sigjmp_buf* volatile abandonCopy = nullptr;
thread_local bool reporting = false;

#if defined(__x86_64__)

bool faultWasWrite(const mcontext_t& machine) {
  constexpr greg_t kWriteFault = 0x2;
  return (machine.gregs[REG_ERR] & kWriteFault) != 0;
}

std::uint64_t stackPointerOf(const mcontext_t& machine) { return machine.gregs[REG_RSP]; }

#elif defined(__aarch64__)

// A load has bit 22 of its instruction set, unless it extends a sign.
bool isAtAStore(const mcontext_t& machine) {
  std::uint32_t instruction = 0;
  if (!tryCopy(&instruction, pointerTo(machine.pc), sizeof instruction)) return false;
  return (instruction & (1U << 22)) == 0 && (instruction & 0x3c80'0000) != 0x3880'0000;
}

bool faultWasWrite(const mcontext_t& machine) {
  constexpr std::uint64_t kWriteNotRead = 1 << 6;
  for (const unsigned char* record = machine.__reserved;;) {
    const auto* head = reinterpret_cast<const _aarch64_ctx*>(record);
    if (head->magic == 0) return isAtAStore(machine);  // an emulator gives no such record
    if (head->magic == ESR_MAGIC) {
      return (reinterpret_cast<const esr_context*>(record)->esr & kWriteNotRead) != 0;
    }
    record += head->size;
  }
}

std::uint64_t stackPointerOf(const mcontext_t& machine) { return machine.sp; }

#else
#error "The worker supports x86-64 and 64-bit Arm."
#endif

std::string calledHeader() {
  const Turn turn;
  return lasting<DebugInfo>().calledHeader();
}

void onFault(int signal, siginfo_t* info, void* data) {
  const mcontext_t& context = static_cast<ucontext_t*>(data)->uc_mcontext;
  const std::uint64_t address = word(info->si_addr);
  const bool access = signal == SIGSEGV || signal == SIGBUS;
  if (access && abandonCopy != nullptr) siglongjmp(*abandonCopy, 1);
  if (signal == SIGSEGV && info->si_code == SEGV_ACCERR &&
      resumeWatchedAccess(address, faultWasWrite(context))) {
    return;
  }
  if (!Turn::held() && !reporting) {
    reporting = true;
    // A general protection fault, as for a pointer that is no address at all, gives none.
    const bool addressed = access && info->si_code > 0 && info->si_code != SI_KERNEL;
    const bool overflow =
        addressed && address < stackTop && address + kBelowStackPointer >= stackPointerOf(context);
    const OwnHeap own;
    request(protocol::Fault{static_cast<std::uint64_t>(signal), addressed ? address : UINT64_MAX,
                            addressed && faultWasWrite(context), overflow},
            calledHeader());
  }
  close(STDERR_FILENO);  // or an emulator's remark would pass for the program's last words
  endProcess(signal);
}

}  // namespace

void handleSignals() {
  stackTop = word(__builtin_frame_address(0));
  const stack_t stack{.ss_sp = handlerStack, .ss_flags = 0, .ss_size = sizeof handlerStack};
  sigaltstack(&stack, nullptr);

  struct sigaction action = {};
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER | SA_RESTART;
  action.sa_sigaction = onFault;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT}) {
    sigaction(signal, &action, nullptr);
  }
  // The grader sends it again until there is an answer.
  action.sa_sigaction = [](int, siginfo_t*, void*) {
    if (!OwnHeap::busy()) reportStuck();
  };
  sigaction(SIGXCPU, &action, nullptr);
}

bool tryCopy(void* to, const void* from, std::size_t size) {
  sigjmp_buf abandon;
  if (sigsetjmp(abandon, 0) != 0) {
    abandonCopy = nullptr;
    return false;
  }
  abandonCopy = &abandon;
  std::atomic_signal_fence(std::memory_order_seq_cst);
  std::memcpy(to, from, size);
  std::atomic_signal_fence(std::memory_order_seq_cst);
  abandonCopy = nullptr;
  return true;
}

}  // namespace gridstride::worker
