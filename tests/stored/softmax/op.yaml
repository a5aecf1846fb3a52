version: 1
name: softmax
summary: The softmax along the last dimension
type: SoftmaxCustom

dtypes: [float32, float16, bfloat16]
inputs: {x: T}
outputs: {y: T}

# x - max(x) is rounded before exp magnifies it, by up to 60 for these inputs.
tolerance:
  float32: {ulp: 80}
  float16: {ulp: 1}
  bfloat16: {ulp: 1}

cases:
  - {shape: [3, 65]}
  - {shape: [100, 1000]}
  - {shape: [2, 30001]} # rows of several tiles
