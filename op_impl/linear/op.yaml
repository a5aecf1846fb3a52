version: 2
name: linear
summary: activation(x @ weight.T + bias) + residual, summed in float32 and rounded once
type: LinearCustom
kernel: ../../aicore_kernels/linear.cpp
needs: [Mmad]

dtypes: [float32, float16, bfloat16]
inputs:
  x: {type: T, shape: [..., k]}
  weight: {type: T, shape: [n, k]}
  bias: {type: T, shape: [n], optional: true, stand_in: true}
  residual: {type: T, shape: [..., n], optional: true, stand_in: true}
outputs:
  y: {type: T, shape: [..., n]}
attributes:
  activation: {type: string, default: none, choices: [none, silu], takes_none: true}
gradient:
  x: linear_backward(x, weight, dy, bias, activation)[0]
  weight: linear_backward(x, weight, dy, bias, activation)[1]
  bias: sum_to(bias, linear_backward(x, weight, dy, bias, activation)[2])
  residual: dy

# At the sum of the terms' sizes.
tolerance:
  float32: {ulp: 16, absolute: 1e-35}
  float16: {ulp: 1}
  bfloat16: {ulp: 1, absolute: 1e-35}

cases:
  - {shapes: {x: [7], weight: [5, 7]}}
  - {shapes: {x: [0, 3], weight: [2, 3]}}
  - {shapes: {x: [9, 0], weight: [8, 0]}, activation: silu}
  - {shapes: {x: [3, 33], weight: [6, 33], bias: null, residual: null}}
  - {shapes: {x: [2, 3, 65], weight: [19, 65]}, activation: silu}
  - {shapes: {x: [5, 290], weight: [300, 290], bias: null}, activation: silu} # several chunks of k
  - {shapes: {x: [131, 40], weight: [70, 40], residual: null}, activation: silu} # several tiles of rows
