version: 2
name: layer_norm_grad
summary: "The gradient of x, weight, bias"
type: LayerNormGradCustom

dtypes: [float32, float16, bfloat16]
# The inputs broadcast as in numpy, so host.cpp infers the shapes.
inputs:
  x: T # [..., n]
  weight: T # [..., n]
  bias: {type: T, optional: true} # [..., n]
  dy: T # [..., n]
outputs:
  x_grad: T # as x
  weight_grad: T # as weight
  bias_grad: T # as bias, or empty without it
attributes: {eps: {type: float, default: 1.0e-05}}

# The kernel has the golden's steps. `check` allows for the rounding of each, and then for that of the result.
computed_in: float32
tolerance:
  float32: {ulp: 0.5}
  float16: {ulp: 0.5}
  bfloat16: {ulp: 0.5}

cases:
  - {shapes: {x: [3, 65], weight: [3, 65], bias: [3, 65], dy: [3, 65]}}
  - {shapes: {x: [0, 7], weight: [0, 7], bias: [0, 7], dy: [0, 7]}}
  - {shapes: {x: [4, 7], weight: [7], bias: [7], dy: [4, 7]}}
  - {shapes: {x: [2, 3, 17], weight: [2, 1, 17], bias: [2, 1, 17], dy: [2, 3, 17]}}
  - {shapes: {x: [5, 9], weight: [5, 1], bias: [5, 1], dy: [5, 9]}}
  - {shapes: {x: [100, 1000], weight: [1000], bias: [1000], dy: [100, 1000]}}
  - {shapes: {x: [3, 30001], weight: [30001], bias: [30001], dy: [3, 30001]}}
