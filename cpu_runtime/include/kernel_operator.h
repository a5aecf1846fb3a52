// Ascend C on a CPU: the header that kernels include.
#pragma once

#include "ascendc/arithmetic.h"
#include "ascendc/cast.h"
#include "ascendc/compare.h"
#include "ascendc/copy.h"
#include "ascendc/cores.h"
#include "ascendc/debug.h"
#include "ascendc/fill.h"
#include "ascendc/gather.h"
#include "ascendc/library.h"
#include "ascendc/pipe.h"
#include "ascendc/reduce.h"
#include "ascendc/sort.h"
