version: 2
name: mistaken
summary: (a - b) * 3, with a planted mistake
type: MistakenCustom

dtypes: [float32]
inputs:
  a: {type: T, shape: [rows, columns]}
  b: {type: T, shape: [rows, columns]}
outputs:
  y: {type: T, shape: [rows, columns]}
attributes:
  mistake: {type: int, default: 0}
requires: [columns <= 256]

tolerance:
  float32: {ulp: 2}

cases:
  - {shape: [2, 71], mistake: 1}
  - {shape: [32, 71], mistake: 1}
