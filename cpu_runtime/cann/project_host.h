// It goes in front of each host file of a CANN project. CANN's headers include much that such files use without asking
// for it. An operator with an op.yaml gets none of this, and compiles the faster.
#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <cfloat>
#include <climits>
#include <cmath>
#include <cstdlib>
#include <functional>
#include <iostream>
#include <limits>
#include <list>
#include <numeric>
#include <set>
#include <sstream>
#include <unordered_map>
#include <unordered_set>

#include "cann/graph.h"
#include "cann/op_def.h"
#include "cann/secure_c.h"
#include "compute/elements.h"

namespace AscendC {
using half = mco::Half;  // for its size
}
