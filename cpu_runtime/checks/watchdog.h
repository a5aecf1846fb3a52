// Notices that an operator's code has run for too long, or that the user has pressed Ctrl-C.
#pragma once

#include <cstdint>
#include <initializer_list>

namespace mco::checks {

enum class Stop { kNone, kOverdue, kInterrupted };

// While it lasts, it has the process's handlers for SIGINT and SIGURG. There must be one at a time.
//
// Only this thread's CPU time counts, so other processes use none up. Under a debugger there is no limit.
class Watchdog {
 public:
  // Once it is time to stop, a signal handler calls `leave` on this thread, at a moment when that is in a library
  // that has one of the functions in `code`. So it is not in the runtime or the C library, which may hold a lock.
  Watchdog(std::initializer_list<const void*> code, uint64_t tensor_bytes, void (*leave)(Stop));
  ~Watchdog();
  Watchdog(const Watchdog&) = delete;

  // Starts the allowance of time again.
  static void Feed();
  static bool IsInterrupted();
  static double AllowedSeconds();
};

}  // namespace mco::checks
