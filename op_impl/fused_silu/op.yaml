version: 1
name: fused_silu
summary: x * sigmoid(x) + residual, in one pass and rounded once
type: FusedSilu
kernel: ../../aicore_kernels/fused_silu.cpp
host: elementwise

dtypes: [float32, float16, bfloat16]
inputs: {x: T, residual: T}
outputs: {y: T}
gradient:
  x: fused_silu_grad(x, dy)
  residual: dy

# exp(x) goes subnormal before x * exp(x) does, which is what the absolute bound is for.
tolerance:
  float32: {ulp: 4, absolute: 1e-35}
  float16: {ulp: 1}
  bfloat16: {ulp: 1, absolute: 1e-35}

cases:
  - {shape: []}
  - {shape: [0, 3]}
  - {shape: [7]}
  - {shape: [2, 3, 65]}
  - {shape: [16, 11008]}
  - {shape: [1000003]}
