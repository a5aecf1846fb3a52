version: 2
name: attend
summary: Writes new keys and values into a cache in place, and gives each query's causal attention over that cache
type: AttendCustom

dtypes: [float32, float16, bfloat16]
inputs:
  # A token's heads are its queries, its keys and as many values. The first halves of all come first.
  heads: {type: T, shape: [count, width]}
  # The keys, and then the values. Each half of a row is padded with zeros.
  cache: {type: float32, shape: [c, context, pitch]}
  start: {type: int32, shape: []} # the first token's position
outputs:
  mixed: {type: T, shape: [count, width - c * head_size]}
  cache: {in_place: true}
attributes:
  head_size: int
requires:
  - head_size >= 2
  - head_size % 2 == 0
  - head_size <= pitch
  - pitch % 64 == 0
  - pitch <= 1024
  - c >= 2
  - c % 2 == 0
  - width > c * head_size
  - width % (c // 2 * head_size) == 0
  - count >= 1
  - count <= context

tolerance:
  float32: {ulp: 16}
  float16: {ulp: 1}
  bfloat16: {ulp: 1}

cases:
  - {shapes: {heads: [2, 36], cache: [2, 5, 64]}, head_size: 12}
  - {shapes: {heads: [1, 960], cache: [6, 200, 64]}, head_size: 64}
  - {shapes: {heads: [70, 24], cache: [2, 70, 64]}, head_size: 8}
  - {shapes: {heads: [5, 640], cache: [4, 90, 128]}, head_size: 80}
