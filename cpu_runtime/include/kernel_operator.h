// Ascend C on a CPU: the header that kernels include.
#pragma once

#include "ascendc/arithmetic.h"
#include "ascendc/compare.h"
#include "ascendc/copy.h"
#include "ascendc/fill.h"
#include "ascendc/gather.h"
#include "ascendc/language.h"
#include "ascendc/pipe.h"
#include "ascendc/sort.h"
#include "ascendc/sync.h"
#include "ascendc/tensor.h"
