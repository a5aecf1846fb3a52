version: 2
name: linear_backward
summary: The gradients of linear with respect to x, to weight, and to what its activation takes
type: LinearBackwardCustom
kernel: ../../aicore_kernels/linear_backward.cpp
host: ../linear/host.cpp
needs: [Mmad]

dtypes: [float32, float16, bfloat16]
inputs:
  x: {type: T, shape: [..., k]}
  weight: {type: T, shape: [n, k]}
  dy: {type: T, shape: [..., n]}
  bias: {type: T, shape: [n], optional: true, stand_in: true}
outputs:
  dx: {type: T, shape: [..., k]}
  dweight: {type: T, shape: [n, k]}
  dz: {type: T, shape: [..., n]}
attributes:
  activation: {type: string, default: none, choices: [none, silu], takes_none: true}

# At the sum of the terms' sizes. The Cube unit takes dz in T, so the products of 16-bit types are rounded twice.
tolerance:
  float32: {ulp: 16, absolute: 1e-35}
  float16: {ulp: 2}
  bfloat16: {ulp: 2, absolute: 1e-35}

cases:
  - {shapes: {x: [7], weight: [5, 7]}}
  - {shapes: {x: [0, 3], weight: [2, 3]}}
  - {shapes: {x: [2, 3, 65], weight: [19, 65]}, activation: silu}
  - {shapes: {x: [5, 290], weight: [300, 290]}, activation: silu}
  - {shapes: {x: [270, 40], weight: [70, 40], bias: null}, activation: silu}
