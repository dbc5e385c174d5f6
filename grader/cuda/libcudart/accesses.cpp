// The rest of what code built with cuda::announceAccesses or proveAccesses calls. The compiler is
// asked to instrument it for sanitizers whose libraries are never linked.
#include <csignal>
#include <cstdint>

extern "C" {

// The student's object links against these, and runs with the worker's own where it has one.
#define GRIDSTRIDE_HOOKS(size)                  \
  void __tsan_read##size(void*) {}              \
  void __tsan_write##size(void*) {}             \
  void __asan_report_load##size##_noabort() {}  \
  void __asan_report_store##size##_noabort() {} \
  void __sanitizer_cov_trace_cmp##size() {}     \
  void __sanitizer_cov_trace_const_cmp##size() {}
GRIDSTRIDE_HOOKS(1);
GRIDSTRIDE_HOOKS(2);
GRIDSTRIDE_HOOKS(4);
GRIDSTRIDE_HOOKS(8);
GRIDSTRIDE_HOOKS(16);
GRIDSTRIDE_HOOKS(_range);
void __asan_report_load_n_noabort() {}
void __asan_report_store_n_noabort() {}
void __asan_handle_no_return() {}
void __asan_before_dynamic_init() {}
void __asan_after_dynamic_init() {}
void __sanitizer_cov_trace_cmpf() {}
void __sanitizer_cov_trace_cmpd() {}
void __sanitizer_cov_trace_switch() {}
void __sanitizer_cov_trace_pc() {}  // a lesson may have its flag
void __tsan_func_entry() {}
void __tsan_func_exit() {}
void __tsan_init() {}
void __ubsan_handle_type_mismatch_v1() {}
void __ubsan_handle_out_of_bounds() {}

void __tsan_vptr_update(void* at) { __tsan_write8(at); }
void __tsan_atomic_signal_fence(int) {}
void __tsan_atomic_thread_fence(int) { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
void __ubsan_handle_divrem_overflow() { std::raise(SIGFPE); }
void __ubsan_handle_missing_return() { __builtin_trap(); }
void __ubsan_handle_shift_out_of_bounds() { __builtin_trap(); }
void __ubsan_handle_float_cast_overflow() { __builtin_trap(); }

#define GRIDSTRIDE_FETCH(bits, bytes, operation)                                                \
  std::uint##bits##_t __tsan_atomic##bits##_fetch_##operation(std::uint##bits##_t* at,          \
                                                              std::uint##bits##_t value, int) { \
    __tsan_read##bytes(at);                                                                     \
    return __atomic_fetch_##operation(at, value, __ATOMIC_SEQ_CST);                             \
  }

#define GRIDSTRIDE_COMPARE(bits, strength)                                                      \
  bool __tsan_atomic##bits##_compare_exchange_##strength(std::uint##bits##_t* at,               \
                                                         std::uint##bits##_t* expected,         \
                                                         std::uint##bits##_t value, int, int) { \
    return __atomic_compare_exchange_n(at, expected, value, false, __ATOMIC_SEQ_CST,            \
                                       __ATOMIC_SEQ_CST);                                       \
  }

#define GRIDSTRIDE_ACCESSES(bits, bytes)                                                      \
  std::uint##bits##_t __tsan_atomic##bits##_load(std::uint##bits##_t* at, int) {              \
    __tsan_read##bytes(at);                                                                   \
    return __atomic_load_n(at, __ATOMIC_SEQ_CST);                                             \
  }                                                                                           \
  void __tsan_atomic##bits##_store(std::uint##bits##_t* at, std::uint##bits##_t value, int) { \
    __tsan_write##bytes(at);                                                                  \
    __atomic_store_n(at, value, __ATOMIC_SEQ_CST);                                            \
  }                                                                                           \
  std::uint##bits##_t __tsan_atomic##bits##_exchange(std::uint##bits##_t* at,                 \
                                                     std::uint##bits##_t value, int) {        \
    __tsan_write##bytes(at);                                                                  \
    return __atomic_exchange_n(at, value, __ATOMIC_SEQ_CST);                                  \
  }                                                                                           \
  GRIDSTRIDE_COMPARE(bits, strong)                                                            \
  GRIDSTRIDE_COMPARE(bits, weak)                                                              \
  GRIDSTRIDE_FETCH(bits, bytes, add)                                                          \
  GRIDSTRIDE_FETCH(bits, bytes, sub)                                                          \
  GRIDSTRIDE_FETCH(bits, bytes, and)                                                          \
  GRIDSTRIDE_FETCH(bits, bytes, or)                                                           \
  GRIDSTRIDE_FETCH(bits, bytes, xor)                                                          \
  GRIDSTRIDE_FETCH(bits, bytes, nand)

GRIDSTRIDE_ACCESSES(8, 1)
GRIDSTRIDE_ACCESSES(16, 2)
GRIDSTRIDE_ACCESSES(32, 4)
GRIDSTRIDE_ACCESSES(64, 8)

}  // extern "C"
