// Leads from a line in one of our helpers back to the author's line that called it.
#pragma once

#include "base/finding.h"

namespace mco::checks {

struct Location {
  Place place;   // the innermost line that is the author's
  Place helper;  // without a file if the call stands at `place` itself
};

// Reads the library's debug information with addr2line. Without either, a helper's line stays the place.
Location Locate(Place place);

}  // namespace mco::checks
