// Joins the library that holds a program's kernels as they are compiled for cube cores.
#include "card/launch.h"
#include "entry/groups.h"

namespace mco::card {

[[maybe_unused]] static const bool kHasGroups = SetCubeGroups(GroupOf);

}  // namespace mco::card
