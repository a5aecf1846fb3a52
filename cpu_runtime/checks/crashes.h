// Lets the process survive a kernel that faults, as one can through a raw pointer, or that does not end.
#pragma once

#include <optional>

#include "base/function_ref.h"
#include "checks/watchdog.h"

namespace mco::checks {

struct Crash {
  int signal;
  const void* address;
  Stop stop = Stop::kNone;  // if the watchdog ended it, and no fault
};

// While it lasts, it has the process's handlers for faults. There must be one at a time.
class CrashCatcher {
 public:
  // `code` has a function of each of the operator's libraries. The time that it may take grows with the tensors.
  CrashCatcher(std::initializer_list<const void*> code, uint64_t tensor_bytes);
  ~CrashCatcher();

  // On the thread that made it. After a crash, `work` has not been unwound.
  static std::optional<Crash> Run(FunctionRef work);

 private:
  Watchdog watchdog_;
};

}  // namespace mco::checks
