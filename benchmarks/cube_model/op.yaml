version: 1
name: tiled_product
summary: A product by the Matmul API with a given tiling, where -1 leaves a size to the host's search
dtypes: [float16, int8]
inputs:
  a: {type: T, shape: [m, k]}
  b: {type: T, shape: [n, k]}
outputs:
  c: {type: float16, shape: [m, n]}
attributes:
  {cores: int, share_m: int, share_n: int, base_m: int, base_n: int, step_a: int, step_b: int, b_lies_along_k: bool, way: int}
