version: 2
name: silu
summary: x * sigmoid(x), rounded once
type: SiluCustom
kernel: ../../aicore_kernels/silu.cpp
host: elementwise

dtypes: [float32, float16, bfloat16]
inputs: {x: T}
outputs: {y: T}
gradient:
  x: fused_silu_grad(x, dy)

# exp(x) goes subnormal before x * exp(x) does, which is what the absolute bound is for.
tolerance:
  float32: {ulp: 5, absolute: 1e-35}
  float16: {ulp: 1}
  bfloat16: {ulp: 1, absolute: 1e-35}

cases:
  - {shape: []}
  - {shape: [0, 3]}
  - {shape: [2, 3, 65]}
  - {shape: [300007]}
