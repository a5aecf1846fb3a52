# yaml-language-server: $schema=.editor/op.schema.json
version: 2
name: product
summary: The matrix product a @ b, on the Cube unit
type: ProductCustom
needs: [Mmad]

dtypes: [float32, float16, bfloat16]
inputs:
  a: {type: T, shape: [m, k]}
  b: {type: T, shape: [k, n]}
outputs:
  c: {type: T, shape: [m, n]}
# The Matmul API takes no empty sum, and by default no longer rows.
requires: [k >= 1, k <= 65535, n <= 65535, m <= 2147483647]

# At the sum of the terms' sizes. The sums are in float32, and are rounded once.
tolerance:
  float32: {ulp: 16, absolute: 1e-35}
  float16: {ulp: 1}
  bfloat16: {ulp: 1, absolute: 1e-35}

cases:
  - {shapes: {a: [3, 5], b: [5, 7]}}
  - {shapes: {a: [300, 70], b: [70, 530]}} # several cores, and smaller shares at the edges
  - {shapes: {a: [17, 600], b: [600, 40]}} # several steps along k
