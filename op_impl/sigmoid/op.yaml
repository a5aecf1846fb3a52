version: 1
name: sigmoid
summary: 1 / (1 + exp(-x)), from Reciprocal and Newton-Raphson steps
type: SigmoidCustom
kernel: ../../aicore_kernels/sigmoid.cpp
host: elementwise

dtypes: [float32, float16, bfloat16]
inputs: {x: T}
outputs: {y: T}
gradient:
  x: sigmoid_grad(x, dy)

tolerance:
  float32: {ulp: 4, absolute: 1.1754944e-38} # the smallest normal number
  float16: {ulp: 1}
  bfloat16: {ulp: 1}

cases:
  - {shape: []}
  - {shape: [0, 3]}
  - {shape: [7]}
  - {shape: [2, 3, 65]}
  - {shape: [128, 1000]}
  - {shape: [1000003]}
