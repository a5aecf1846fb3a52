// How a kernel's fault is reported: "file:line: kind: what happened [block 3]. The likely fix."
#pragma once

namespace mco {

// A line of the kernel. Only the checked backend knows them.
struct Place {
  const char* file = nullptr;
  int line = 0;
  unsigned callers = 0;  // the number of the calls that led there, for checks/callers.h
};

// docs/checks.md has the rules under each.
enum class Kind {
  kOutOfBounds,
  kUnaligned,
  kUbExhausted,
  kOverlap,
  kUseAfterFree,
  kWriteToInput,
  kUninitialised,
  kUnwritten,
  kRace,
  kHang,
  kUnsupported,
  kLimit,
  kAssertion,
  kCrash,
};

// ms_custom_ops/_spec/waivers.py reads these.
constexpr const char* kKindNames[] = {"out of bounds",  "unaligned",     "UB exhausted", "overlap", "use after free",
                                      "write to input", "uninitialised", "unwritten",    "race",    "hang",
                                      "unsupported",    "limit",         "assertion",    "crash"};

// The findings of one kind at one line, which do not count. A list of them ends with one that has no file.
struct Waiver {
  Place place;  // with the end of the file's path
  Kind kind = {};
};

}  // namespace mco
