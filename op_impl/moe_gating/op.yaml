version: 2
name: moe_gating
summary: Routes each row to its k best experts, perhaps within the best groups, and weighs those
type: MoeGatingCustom
kernel: ../../aicore_kernels/moe_gating.cpp

dtypes: [float32, float16, bfloat16]
inputs:
  logits: {type: T, shape: [..., n]}
  k: size
  bias: {type: float32, shape: [n], optional: true, stand_in: true}
outputs:
  weights: {type: float32, shape: [..., k]}
  experts: {type: int32, shape: [..., k]}
attributes:
  scoring: {type: string, default: softmax, choices: [softmax, sigmoid]}
  renormalize: {type: bool, default: true}
  group_count: {type: int, default: 1}
  group_k: {type: int, default: 1}
  scale: {type: float, default: 1}
requires:
  - n <= 2048
  - k >= 1
  - k <= n
  - k <= 512
  - group_count >= 1
  - group_count <= 512
  - n % group_count == 0
  - group_k >= 1
  - group_k <= group_count
  - k <= n // group_count * group_k
gradient:
  logits: moe_gating_grad(logits, weights, experts, dweights, scoring, renormalize, scale)

tolerance:
  float32: {ulp: 8, absolute: 1e-35}

cases:
  - {shape: [7], k: 7}
  - {shape: [0, 8], k: 2}
  - {shape: [70, 8], shapes: {bias: null}, k: 2}
  - {shape: [2, 3, 60], shapes: {bias: null}, k: 4, renormalize: false}
  - {shape: [37, 256], k: 8, scoring: sigmoid, group_count: 8, group_k: 4, scale: 2.5}
  - {shape: [19, 160], shapes: {bias: null}, k: 6, renormalize: false, group_count: 8, group_k: 3, scale: 16}
  - {shape: [33, 15], k: 3, group_count: 5, group_k: 2}
  - {shape: [3, 2048], k: 512, scoring: sigmoid, renormalize: false}
