// How the checked backend hears of each call. On the cpu backend all of this compiles to nothing.
#pragma once

#include "machine/report.h"

#ifdef MCO_CHECKED
#include "checks/hooks.h"
#define MCO_CHECK(...) mco::checks::__VA_ARGS__
#else
#define MCO_CHECK(...) static_cast<void>(0)
#endif

// The last parameter of each function of the API, which the kernel's author never passes.
#define MCO_SITE [[maybe_unused]] mco::Site site = mco::Site::Here()

namespace mco {

#ifdef MCO_CHECKED

constexpr bool kChecked = true;
using checks::Origin;

class Site {
 public:
  static Site Here(const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
    return Site({file, line, checks::NumberCallers()});
  }
  constexpr operator Place() const { return place_; }

 private:
  explicit constexpr Site(Place place) : place_(place) {}
  Place place_;
};

#else

constexpr bool kChecked = false;
struct Origin {};

class Site {
 public:
  static constexpr Site Here() { return Site(); }
  constexpr operator Place() const { return {}; }

 private:
  explicit constexpr Site() = default;
};

#endif

// A call of the API, for messages and for the SoC's tables.
struct Use {
  const char* name;
  Site site;
};

}  // namespace mco
