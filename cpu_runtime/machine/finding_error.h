// A finding in words, and the exception that carries one. Kernels need neither, and so are spared <string>.
#pragma once

#include <cstdarg>
#include <string>

#include "base/error.h"
#include "base/finding.h"
#include "machine/group.h"

namespace mco {

struct Finding {
  Place place;
  Kind kind;
  std::string text, fix;  // the text ends with the block that was running
  Place helper = {};      // the line of ours that `place` called, if the fault is there

  // "kind: text. Fix."
  std::string WithoutPlace() const;
};

// "block 3", or "block 3, cube core" where blocks have cube cores.
std::string CoreName(Group group, uint32_t number);

Finding FormatFinding(Place place, Kind kind, const char* fix, const char* format, va_list arguments);
Finding MakeFinding(Place place, Kind kind, const char* fix, const char* format, ...)
    __attribute__((format(printf, 4, 5)));

struct FindingError : Error {
  explicit FindingError(const Finding& finding);
  Finding finding;
};

}  // namespace mco
