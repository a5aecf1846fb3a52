cell: MoEGating
doc: |
  The float32 weights and the int32 indices of each row's k best experts, in the order of `topk`.

  Scores are the "softmax" or the "sigmoid" of the logits. `bias`, a float32 for each expert, is added for choosing
  only. Only the `group_k` best of `group_count` equal groups compete; a group counts as the sum of its two best with
  a bias, and as its best without. Weights are the scores, divided by their sum if `renormalize`, times `scale`.
mindspore: |
  >>> print(*moe_gating(ms.Tensor([0, 3, 1, 3], ms.float32), 2))
  [0.5 0.5] [1 3]
numpy: |
  >>> moe_gating(np.array([0, 3, 1, 3], np.float32), 2)
  (array([0.5, 0.5], dtype=float32), array([1, 3], dtype=int32))
