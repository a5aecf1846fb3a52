version: 2
name: layer_norm
summary: "LayerNorm along the last axis."
type: LayerNormCustom

dtypes: [float32, float16, bfloat16]
# The inputs broadcast as in numpy, so host.cpp infers the shapes.
inputs:
  x: T # [..., n]
  weight: T # [..., n]
  bias: {type: T, optional: true} # [..., n]
outputs:
  y: T # [..., n]
attributes: {eps: {type: float, default: 1.0e-05}}
gradient:
  x: layer_norm_grad(x, weight, bias, dy, eps)[0]
  weight: layer_norm_grad(x, weight, bias, dy, eps)[1]
  bias: layer_norm_grad(x, weight, bias, dy, eps)[2]

# The kernel has the golden's steps. `check` allows for the rounding of each, and then for that of the result.
computed_in: float32
tolerance:
  float32: {ulp: 0.5}
  float16: {ulp: 0.5}
  bfloat16: {ulp: 0.5}

cases:
  - {shapes: {x: [3, 65], weight: [3, 65], bias: [3, 65]}}
  - {shapes: {x: [0, 7], weight: [0, 7], bias: [0, 7]}}
  - {shapes: {x: [4, 7], weight: [7], bias: [7]}}
  - {shapes: {x: [2, 3, 17], weight: [2, 1, 17], bias: [2, 1, 17]}}
  - {shapes: {x: [5, 9], weight: [5, 1], bias: [5, 1]}}
  - {shapes: {x: [100, 1000], weight: [1000], bias: [1000]}}
  - {shapes: {x: [3, 30001], weight: [30001], bias: [30001]}}
