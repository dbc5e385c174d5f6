#include <fcntl.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>

#include <memory>
#include <sstream>

#include "sandbox/supervisor/confine.h"
#include "sandbox/system_call.h"

namespace gridstride::sandbox {
namespace {

// Calls that touch only the process itself, its descriptors, or files that it was granted.
constexpr const char* kHarmless =
    "read readv pread64 preadv write writev pwrite64 pwritev lseek close close_range dup dup2 dup3 "
    "open openat creat stat lstat fstat newfstatat statx statfs fstatfs access faccessat "
    "faccessat2 readlink readlinkat getdents getdents64 getcwd chdir fchdir umask ftruncate fsync "
    "fdatasync fadvise64 pipe pipe2 eventfd2 poll ppoll select pselect6 recvfrom recvmsg sendto "
    "sendmsg shutdown brk mmap munmap mremap mprotect madvise msync mincore membarrier futex "
    "set_robust_list set_tid_address rseq arch_prctl sched_yield sched_getaffinity sched_getparam "
    "sched_getscheduler sched_get_priority_min sched_get_priority_max getcpu rt_sigaction "
    "rt_sigprocmask rt_sigreturn rt_sigsuspend rt_sigtimedwait rt_sigpending sigaltstack "
    "restart_syscall pause alarm setitimer getitimer timer_create timer_settime timer_gettime "
    "timer_delete nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday time times "
    "getrusage getrlimit getpid gettid getppid getpgrp getuid geteuid getgid getegid getgroups "
    "uname sysinfo getrandom wait4 waitid execve exit exit_group";

// A worker removes nothing and makes no folder, so the supervisor sees every byte that it stores.
constexpr const char* kForCompiler =
    "fork vfork unlink unlinkat rename renameat mkdir mkdirat rmdir";

constexpr const char* kForDriver =
    "ioctl memfd_create socketpair bind listen getsockname getsockopt setsockopt epoll_create1 "
    "epoll_ctl epoll_wait epoll_pwait timerfd_create timerfd_settime get_mempolicy set_mempolicy "
    "mbind mlock munlock";

using Conditions = std::initializer_list<scmp_arg_cmp>;

// The kernel reads these arguments as 32 bits, so the upper half must not decide anything.
scmp_arg_cmp masked(unsigned argument, std::uint32_t mask, std::uint32_t value) {
  return {argument, SCMP_CMP_MASKED_EQ, mask, value};
}
scmp_arg_cmp is(unsigned argument, std::uint32_t value) { return masked(argument, ~0U, value); }
scmp_arg_cmp has(unsigned argument, std::uint32_t bits) { return masked(argument, bits, bits); }
scmp_arg_cmp isNot(unsigned argument, std::uint32_t value) {
  return {argument, SCMP_CMP_NE, value, 0};
}

class Filter {
 public:
  explicit Filter(std::uint32_t otherwise) : rules_(::seccomp_init(otherwise), ::seccomp_release) {
    if (!rules_) throw Error("cannot create a filter of system calls");
    // gVisor cannot kill a whole process. A trap ends it with the same signal, and if the program
    // catches that, the call has still not been made.
    if (::seccomp_attr_set(rules_.get(), SCMP_FLTATR_ACT_BADARCH, end_) != 0) end_ = SCMP_ACT_TRAP;
    check(::seccomp_attr_set(rules_.get(), SCMP_FLTATR_ACT_BADARCH, end_));
  }

  // Calls that this processor does not have are passed over.
  void add(std::uint32_t action, const char* names, Conditions conditions = {}) {
    std::istringstream words(names);
    for (std::string name; words >> name;) {
      const int call = ::seccomp_syscall_resolve_name(name.c_str());
      if (call < 0) continue;
      check(::seccomp_rule_add_array(rules_.get(), action, call, conditions.size(),
                                     conditions.begin()));
    }
  }
  void allow(const char* names, Conditions when = {}) { add(SCMP_ACT_ALLOW, names, when); }
  void refuse(const char* names, Conditions when) { add(SCMP_ACT_ERRNO(EPERM), names, when); }
  void forbid(const char* names, Conditions when = {}) { add(end_, names, when); }

  void load() { check(::seccomp_load(rules_.get())); }

 private:
  static void check(int result) {
    errno = -result;
    checked(result, "filter system calls");
  }

  std::unique_ptr<void, void (*)(void*)> rules_;
  std::uint32_t end_ = SCMP_ACT_KILL_PROCESS;
};

// Every call that is not listed fails as if the kernel lacked it, which libraries cope with.
void allowWhatIsNeeded(Role role) {
  Filter filter(SCMP_ACT_ERRNO(ENOSYS));
  filter.allow(kHarmless);
  filter.allow("prlimit64", {is(0, 0)});
  filter.allow("sched_setaffinity", {is(0, 0)});
  for (const int option : {PR_SET_NAME, PR_GET_NAME}) filter.allow("prctl", {is(0, option)});
  for (const int command : {F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_GET_SEALS}) {
    filter.allow("fcntl", {is(1, command)});
  }
  // O_ASYNC on a terminal signals whoever is in its foreground.
  filter.allow("fcntl", {is(1, F_SETFL), masked(2, O_ASYNC, 0)});

  if (role == Role::Compiler) {
    filter.allow(kForCompiler);
    filter.allow("clone", {masked(0, CLONE_NEWUSER | CLONE_PARENT, 0)});
  } else {
    filter.allow("clone", {has(0, CLONE_THREAD)});
    filter.allow("kill tgkill", {is(0, ::getpid())});
  }
  if (role == Role::GpuWorker) {
    filter.allow(kForDriver);
    // The driver listens on a local socket. Without connect, this type reaches nobody.
    filter.allow("socket", {is(0, AF_UNIX), masked(1, 0xf, SOCK_SEQPACKET)});
    filter.allow("socket", {is(0, AF_UNIX), masked(1, 0xf, SOCK_STREAM)});
    // It first removes the socket's name, and gives up on any other error than this one.
    filter.add(SCMP_ACT_ERRNO(ENOENT), "connect unlink unlinkat");
  } else {
    for (const int request : {TCGETS, TIOCGWINSZ, FIONREAD})
      filter.allow("ioctl", {is(1, request)});
  }
  filter.load();
}

void refuseLoopholes(Filter& filter, Role role) {
  for (const auto& [call, flags] : {std::pair{"open", 1U}, std::pair{"openat", 2U}}) {
    // Landlock before version 3 lets a file be truncated that is not opened for writing.
    filter.refuse(call, {masked(flags, O_TRUNC | O_ACCMODE, O_TRUNC | O_RDONLY)});
    filter.refuse(call, {masked(flags, O_TRUNC | O_ACCMODE, O_TRUNC | O_ACCMODE)});
    filter.refuse(call, {has(flags, O_TMPFILE)});  // takes disk space under no name
  }
  filter.refuse("mmap", {has(3, MAP_GROWSDOWN)});  // RLIMIT_DATA does not count it
  if (role == Role::GpuWorker) {
    // Requests to terminals, sockets and file systems: typing, signalling, changing attributes.
    for (const int family : {0x54, 0x89, 0x66, 0x58, 0x94}) {
      filter.refuse("ioctl", {masked(1, 0xff00, family << 8)});
    }
    // A datagram socket sends to any address without connecting; SOCK_RAW is one too.
    filter.refuse("socketpair", {masked(1, 0xe, SOCK_DGRAM)});
  } else {
    // Its pages stay allocated when they are dropped from the process, where they are counted.
    filter.refuse("mmap", {has(3, MAP_SHARED | MAP_ANONYMOUS)});
  }
}

// No honest exercise does these, and ending it at once gives a clear reason. system() and popen(),
// which textbooks do call, merely fail.
void forbidAttacks(Filter& filter) {
  filter.forbid("fork vfork");
  filter.forbid("clone", {masked(0, CLONE_VM, 0)});
  for (const int family : {AF_INET, AF_INET6}) filter.forbid("socket", {is(0, family)});
  filter.forbid("kill tgkill", {isNot(0, ::getpid())});
}

}  // namespace

// The kernel takes the stricter answer of the two filters.
void filterSystemCalls(Role role) {
  Filter exceptions(SCMP_ACT_ALLOW);
  refuseLoopholes(exceptions, role);
  if (role != Role::Compiler) forbidAttacks(exceptions);
  exceptions.load();
  allowWhatIsNeeded(role);
}

}  // namespace gridstride::sandbox
