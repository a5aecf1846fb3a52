version: 2
name: sample
summary: Draws a token from each row's softmax, after the temperature, top-k and top-p
type: SampleCustom
kernel: ../../aicore_kernels/sample.cpp

dtypes: {T: [float32, float16, bfloat16], I: [int32]}
extra_dtypes: {I: [int64]}
inputs:
  logits: {type: T, shape: [..., n]}
  uniform: {type: float32, shape: [...]}
  k: {type: I, shape: [...], optional: true, stand_in: true, number: {least: 0}}
  p: {type: float32, shape: [...], optional: true, stand_in: true, number: {least: 0}}
  temperature: {type: float32, shape: [...], optional: true, stand_in: true, number: {least: 0}}
outputs:
  tokens: {type: int32, shape: [...]}
requires: [n <= 16777216]

cases:
  - {shape: [7]}
  - {shape: [0, 5]}
  - {shape: [2, 0]}
  - {shape: [3, 5, 33]}
  - {shape: [4, 300], shapes: {k: [], p: null, temperature: []}}
  - {shape: [3, 5000], shapes: {k: null, p: [], temperature: null}}
  - {shape: [12, 9001]} # rows of several tiles
