version: 2
name: moe_gating_grad
summary: The gradient of moe_gating with respect to its logits
type: MoeGatingGradCustom
kernel: ../../aicore_kernels/moe_gating_grad.cpp

dtypes: [float32, float16, bfloat16]
inputs:
  logits: {type: T, shape: [..., n]}
  weights: {type: float32, shape: [..., k]}
  experts: {type: int32, shape: [..., k]}
  dweights: {type: float32, shape: [..., k]}
outputs:
  dlogits: {type: T, shape: [..., n]}
attributes:
  scoring: {type: string, default: softmax, choices: [softmax, sigmoid]}
  renormalize: {type: bool, default: true}
  scale: {type: float, default: 1}
requires: [n <= 2048, k >= 1, k <= n]

tolerance:
  float32: {ulp: 8, absolute: 1e-35}
  float16: {ulp: 1}
  bfloat16: {ulp: 1, absolute: 1e-35}

cases:
  - {shapes: {logits: [0, 8], weights: [0, 2]}}
  - {shapes: {logits: [70, 8], weights: [70, 2]}}
  - {shapes: {logits: [2, 3, 60], weights: [2, 3, 4]}, renormalize: false}
  - {shapes: {logits: [37, 256], weights: [37, 8]}, scoring: sigmoid, scale: 2.5}
