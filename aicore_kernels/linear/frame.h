// What `linear` and its gradient are made of.
#pragma once

#include "common/product.h"
#include "fused_silu/ops.h"
#include "linear/tiling.h"

namespace kernels {

template <typename T>
using LinearPipeline = ProductPipeline<T, kLogisticScratch>;

}  // namespace kernels
