version: 2
name: top_k_top_p
summary: Sets to -inf the logits that top-k and then top-p rule out, with a k and a p for each row
type: TopKTopPCustom
kernel: ../../aicore_kernels/top_k_top_p.cpp

dtypes: {T: [float32, float16, bfloat16], I: [int32]}
extra_dtypes: {I: [int64]}
inputs:
  logits: {type: T, shape: [..., n]}
  k: {type: I, shape: [...], optional: true, stand_in: true, number: {least: 0}}
  p: {type: float32, shape: [...], optional: true, stand_in: true, number: {least: 0}}
outputs:
  filtered: {type: T, shape: [..., n]}
requires: [n <= 16777216]

cases:
  - {shape: [7]}
  - {shape: [0, 5]}
  - {shape: [2, 0]}
  - {shape: [3, 5, 33]}
  - {shape: [4, 300], shapes: {k: [], p: null}}
  - {shape: [3, 5000], shapes: {k: null, p: []}}
  - {shape: [12, 9001]} # rows of several tiles
