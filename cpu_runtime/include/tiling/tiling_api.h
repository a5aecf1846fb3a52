// The host side of the high-level API, under the name that CANN gives it.
#pragma once

#include "cann/library/layout.h"
#include "cann/library/math.h"
#include "cann/library/matmul.h"
#include "cann/library/norm.h"
#include "cann/library/quant.h"
#include "cann/library/reduce.h"
#include "cann/library/softmax.h"
#include "cann/secure_c.h"
#include "cann/tiling_data.h"
