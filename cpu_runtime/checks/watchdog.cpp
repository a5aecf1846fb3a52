#include "checks/watchdog.h"

#include <fcntl.h>
#include <link.h>
#include <signal.h>
#include <sys/syscall.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstring>
#include <vector>

#include "base/error.h"

namespace mco::checks {
namespace {

// The built-in operators take a fiftieth of this for each byte, or far less.
constexpr double kLeastSeconds = 4, kSecondsPerByte = 10e-6;
// Debuggers pass this signal on in silence, and one that comes late is ignored.
constexpr int kTimerSignal = SIGURG;
constexpr double kTickSeconds = 0.1, kRetrySeconds = 100e-6;

pid_t ThisThread() { return syscall(SYS_gettid); }

double ThreadSeconds() {
  timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec + now.tv_nsec * 1e-9;
}

// How many times slower than a modest processor this code runs, as it does under an emulator or a sanitizer.
double MeasureSlowness() {
  constexpr int kRounds = 5, kSteps = 1 << 15, kLength = 256;
  constexpr double kUsualSeconds = kSteps * 1.5e-9;
  static volatile float values[kLength];
  double least = kLeastSeconds;
  for (int round = 0; round < kRounds; ++round) {
    const double start = ThreadSeconds();
    for (int step = 0; step < kSteps; ++step) values[step % kLength] = values[step % kLength] * 0.3f + 1;
    least = std::min(least, ThreadSeconds() - start);
  }
  return std::max(least / kUsualSeconds, 1.0);
}

// A debugger's steps and conditional breakpoints use up the thread's time too.
bool IsDebugged() {
  constexpr char kField[] = "\nTracerPid:\t";
  char status[512] = {};
  const int file = open("/proc/self/status", O_RDONLY | O_CLOEXEC);
  if (file < 0) return false;
  const char* const field = read(file, status, sizeof(status) - 1) > 0 ? std::strstr(status, kField) : nullptr;
  close(file);
  return field != nullptr && field[sizeof(kField) - 1] != '0';
}

struct Addresses {
  uintptr_t begin, end;
  bool Has(uintptr_t address) const { return begin <= address && address < end; }
};

Addresses SegmentOf(const void* code) {
  Addresses found{reinterpret_cast<uintptr_t>(code), 0};
  const auto search = [](dl_phdr_info* library, size_t, void* result) {
    Addresses& wanted = *static_cast<Addresses*>(result);
    for (int at = 0; at < library->dlpi_phnum; ++at) {
      const auto& header = library->dlpi_phdr[at];
      const uintptr_t begin = library->dlpi_addr + header.p_vaddr;
      const Addresses segment{begin, begin + header.p_memsz};
      if (header.p_type != PT_LOAD || !segment.Has(wanted.begin)) continue;
      wanted = segment;
      return 1;
    }
    return 0;
  };
  dl_iterate_phdr(search, &found);
  return found;
}

uintptr_t ProgramCounter([[maybe_unused]] const void* context) {
#if defined(__x86_64__)
  return static_cast<const ucontext_t*>(context)->uc_mcontext.gregs[REG_RIP];
#elif defined(__aarch64__)
  return static_cast<const ucontext_t*>(context)->uc_mcontext.pc;
#else
  return 0;  // only the count of instructions ends a kernel here
#endif
}

// Signals this thread. These are system calls, because glibc before 2.34 has its wrappers in another library.
class Timer {
 public:
  explicit Timer(clockid_t clock) {
    sigevent event = {};
    event.sigev_notify = SIGEV_THREAD_ID;
    event.sigev_signo = kTimerSignal;
    event._sigev_un._tid = ThisThread();
    if (syscall(SYS_timer_create, clock, &event, &id_) == 0) return;
    throw Error(Fault::kMemory, "the checked backend cannot make a timer to end endless kernels; see ulimit -i");
  }
  ~Timer() { syscall(SYS_timer_delete, id_); }
  Timer(const Timer&) = delete;

  void Start(double first_seconds, double later_seconds) const {
    const itimerspec times{Span(later_seconds), Span(first_seconds)};
    syscall(SYS_timer_settime, id_, 0, &times, nullptr);
  }

 private:
  static timespec Span(double seconds) {
    const auto whole = static_cast<time_t>(seconds);
    return {whole, static_cast<long>((seconds - whole) * 1e9)};
  }

  int id_ = 0;
};

struct Watch {
  std::vector<Addresses> code;
  double allowed_seconds;
  void (*leave)(Stop);
  // A timer of CPU time fires a few hundred times a second at most, which is too seldom to find the thread in `code`.
  Timer tick{CLOCK_THREAD_CPUTIME_ID}, retry{CLOCK_MONOTONIC};
};

Watch* watch = nullptr;
std::atomic<pid_t> watched_thread{0};
std::atomic<double> fed_at{0};
std::atomic<bool> interrupted{false};
struct sigaction timer_handler_before, interrupt_handler_before;
sigset_t mask_before;

void HandleTimer(int, siginfo_t*, void* context) {
  if (ThisThread() != watched_thread || watch == nullptr) return;
  const int error = errno;
  if (interrupted || (ThreadSeconds() - fed_at >= watch->allowed_seconds && !IsDebugged())) {
    for (const Addresses& library : watch->code) {
      if (library.Has(ProgramCounter(context))) watch->leave(interrupted ? Stop::kInterrupted : Stop::kOverdue);
    }
    watch->retry.Start(kRetrySeconds, 0);
  }
  errno = error;
}

// On any thread. The program's own handler still hears of it, which is how Python comes to raise KeyboardInterrupt.
void HandleInterrupt(int signal, siginfo_t* details, void* context) {
  if (interrupt_handler_before.sa_flags & SA_SIGINFO) {
    interrupt_handler_before.sa_sigaction(signal, details, context);
  } else {
    interrupt_handler_before.sa_handler(signal);
  }
  interrupted = true;
  const int error = errno;
  syscall(SYS_tgkill, getpid(), watched_thread.load(), kTimerSignal);
  errno = error;
}

bool ProgramHandlesInterrupts() {
  return interrupt_handler_before.sa_handler != SIG_DFL && interrupt_handler_before.sa_handler != SIG_IGN;
}

}  // namespace

Watchdog::Watchdog(std::initializer_list<const void*> code, uint64_t tensor_bytes, void (*leave)(Stop)) {
  static const double slowness = MeasureSlowness();
  std::vector<Addresses> libraries;
  for (const void* function : code) libraries.push_back(SegmentOf(function));
  watch = new Watch{libraries, slowness * (kLeastSeconds + kSecondsPerByte * tensor_bytes), leave};
  watched_thread = ThisThread();
  interrupted = false;
  Feed();

  struct sigaction action = {};
  action.sa_sigaction = HandleTimer;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER | SA_RESTART;
  sigaction(kTimerSignal, &action, &timer_handler_before);
  sigaction(SIGINT, nullptr, &interrupt_handler_before);
  if (ProgramHandlesInterrupts()) {
    action = interrupt_handler_before;
    action.sa_sigaction = HandleInterrupt;
    action.sa_flags |= SA_SIGINFO;
    sigaction(SIGINT, &action, nullptr);
  }
  sigset_t timer_signal;
  sigemptyset(&timer_signal);
  sigaddset(&timer_signal, kTimerSignal);
  pthread_sigmask(SIG_UNBLOCK, &timer_signal, &mask_before);
  // No sooner, since a signal can stop a debugger's step in the handler.
  watch->tick.Start(watch->allowed_seconds, kTickSeconds);
}

Watchdog::~Watchdog() {
  const Watch* const ended = watch;
  watch = nullptr;
  std::atomic_signal_fence(std::memory_order_seq_cst);
  delete ended;
  pthread_sigmask(SIG_SETMASK, &mask_before, nullptr);
  sigaction(kTimerSignal, &timer_handler_before, nullptr);
  if (ProgramHandlesInterrupts()) sigaction(SIGINT, &interrupt_handler_before, nullptr);
}

void Watchdog::Feed() { fed_at = ThreadSeconds(); }

bool Watchdog::IsInterrupted() { return interrupted; }

double Watchdog::AllowedSeconds() { return watch->allowed_seconds; }

}  // namespace mco::checks
