cell: TopKTopP
doc: |
  Sets to -inf the logits that sampling may not pick, along the last dimension. The others keep their bits.

  First all that is at least the kth largest stays. Of that, the highest values stay until their softmax reaches p,
  with all that equals the last of them. k = 0, k >= n and p >= 1 filter nothing. Each of k and p is a number, or a
  tensor with one value for each row or with no dimensions: k of int32 or int64, and p of float32.
mindspore: |
  >>> print(top_k_top_p(ms.Tensor([[1, 3, 2], [1, 3, 2]], ms.float32), ms.Tensor([1, 2], ms.int32)))
  [[-inf   3. -inf]
   [-inf   3.   2.]]
numpy: |
  >>> top_k_top_p(np.array([1, 3, 2], np.float32), p=0.8)
  array([-inf,   3.,   2.], dtype=float32)
