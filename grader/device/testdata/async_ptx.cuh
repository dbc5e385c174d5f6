// The instructions that the kernels with asynchronous copies use, one to a function.
#pragma once

using Barrier = unsigned long long;

#define INLINE __device__ __forceinline__

INLINE unsigned at(const void* shared) { return __cvta_generic_to_shared(shared); }

template <int Bytes = 4>
INLINE void copy(void* to, const void* from, int bytes = Bytes) {
  asm volatile("cp.async.ca.shared.global [%0], [%1], %2, %3;" ::"r"(at(to)), "l"(from), "n"(Bytes),
               "r"(bytes)
               : "memory");
}
INLINE void copyIf(bool wanted, void* to, const void* from) {
  asm volatile(
      "{ .reg .pred p; setp.eq.u32 p, %2, 0; @!p cp.async.cg.shared.global.L2::128B [%0], [%1], "
      "16; }" ::"r"(at(to)),
      "l"(from), "r"(int(wanted))
      : "memory");
}
INLINE void copyOrZero(bool wanted, void* to, const void* from) {
  asm volatile(
      "{ .reg .pred p; setp.eq.u32 p, %2, 0; cp.async.ca.shared.global [%0], [%1], 8, p; }" ::"r"(
          at(to)),
      "l"(from), "r"(int(wanted))
      : "memory");
}
INLINE void commit() { asm volatile("cp.async.commit_group;" ::: "memory"); }
template <int Newest = 0>
INLINE void waitGroup() {
  asm volatile("cp.async.wait_group %0;" ::"n"(Newest) : "memory");
}
INLINE void waitAll() { asm volatile("cp.async.wait_all;" ::: "memory"); }

INLINE void init(Barrier* b, int count) {
  asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(at(b)), "r"(count) : "memory");
}
INLINE void inval(Barrier* b) {
  asm volatile("mbarrier.inval.shared.b64 [%0];" ::"r"(at(b)) : "memory");
}
INLINE void arrive(Barrier* b, int count = 1) {
  asm volatile("mbarrier.arrive.shared.b64 _, [%0], %1;" ::"r"(at(b)), "r"(count) : "memory");
}
INLINE void expect(Barrier* b, int bytes) {
  asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(at(b)), "r"(bytes)
               : "memory");
}
INLINE void copiesArrive(Barrier* b) {
  asm volatile("cp.async.mbarrier.arrive.noinc.shared.b64 [%0];" ::"r"(at(b)) : "memory");
}
INLINE bool test(Barrier* b, int parity) {
  int done;
  asm volatile(
      "{ .reg .pred p; mbarrier.try_wait.parity.shared.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }"
      : "=r"(done)
      : "r"(at(b)), "r"(parity)
      : "memory");
  return done;
}
INLINE void wait(Barrier* b, int parity) {
  while (!test(b, parity)) {
  }
}

INLINE void proxyFence() { asm volatile("fence.proxy.async.shared::cta;" ::: "memory"); }
INLINE void bulkLoad(void* to, const void* from, int bytes, Barrier* b) {
  asm volatile(
      "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];" ::
          "r"(at(to)),
      "l"(from), "r"(bytes), "r"(at(b))
      : "memory");
}
INLINE void bulkStore(void* to, const void* from, int bytes) {
  asm volatile(
      "cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2; cp.async.bulk.commit_group;" ::
          "l"(to),
      "r"(at(from)), "r"(bytes)
      : "memory");
}
INLINE void bulkAdd(void* to, const void* from, int bytes) {
  asm volatile(
      "cp.reduce.async.bulk.global.shared::cta.bulk_group.add.s32 [%0], [%1], %2;"
      "cp.async.bulk.commit_group;" ::"l"(to),
      "r"(at(from)), "r"(bytes)
      : "memory");
}
INLINE void waitForBulk() { asm volatile("cp.async.bulk.wait_group 0;" ::: "memory"); }
template <int Newest = 0>
INLINE void waitForBulkReads() {
  asm volatile("cp.async.bulk.wait_group.read %0;" ::"n"(Newest) : "memory");
}

INLINE void clusterSync() {
  asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory");
}
INLINE unsigned mapped(int block, const void* shared) {
  unsigned address;
  asm("mapa.shared::cluster.u32 %0, %1, %2;" : "=r"(address) : "r"(at(shared)), "r"(block));
  return address;
}
INLINE void arriveIn(int block, Barrier* b) {
  asm volatile(
      "mbarrier.arrive.release.cluster.shared::cluster.b64 _, [%0];" ::"r"(mapped(block, b))
      : "memory");
}
INLINE void multicast(void* to, const void* from, int bytes, Barrier* b, unsigned short blocks) {
  asm volatile(
      "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster"
      " [%0], [%1], %2, [%3], %4;" ::"r"(at(to)),
      "l"(from), "r"(bytes), "r"(at(b)), "h"(blocks)
      : "memory");
}
INLINE void sendRange(int block, void* to, const void* from, int bytes, Barrier* b) {
  asm volatile(
      "cp.async.bulk.shared::cluster.shared::cta.mbarrier::complete_tx::bytes [%0], [%1], %2, "
      "[%3];" ::"r"(mapped(block, to)),
      "r"(at(from)), "r"(bytes), "r"(mapped(block, b))
      : "memory");
}
INLINE void send(int block, int* to, int value, Barrier* b) {
  asm volatile(
      "st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.s32 [%0], %1, [%2];" ::"r"(
          mapped(block, to)),
      "r"(value), "r"(mapped(block, b))
      : "memory");
}
INLINE void sendToAdd(int block, int* to, int value, Barrier* b) {
  asm volatile(
      "red.async.relaxed.cluster.shared::cluster.mbarrier::complete_tx::bytes.add.s32 [%0], %1, "
      "[%2];" ::"r"(mapped(block, to)),
      "r"(value), "r"(mapped(block, b))
      : "memory");
}
