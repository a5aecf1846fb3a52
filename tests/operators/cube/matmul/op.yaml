version: 1
name: products
summary: A product by each form of the Matmul API
dtypes: [float16]
inputs: {a: T, b: T, bias: float32}
outputs: {c: {type: float32, zeroed: true}}
attributes: {way: int, a_is_transposed: bool, b_is_transposed: bool, has_bias: bool, cores: int, base: int}
