cell: Sample
doc: |
  An int32 token for each row of logits, after dividing by the temperature and filtering as `top_k_top_p` does.

  `uniform` has a float32 in [0, 1) for each row, and the token is the first at which the running softmax exceeds it.
  Each of k, p and the temperature is a number, or a tensor with one value for each row or with no dimensions.
  Temperature 0 gives the first maximum. A row with NaN or +inf, or with nothing above -inf, gives -1.
mindspore: |
  >>> print(sample(ms.Tensor([[5, 0, 5], [5, 0, 5]], ms.float32), ms.Tensor([0.4, 0.5], ms.float32), k=2))
  [0 2]
numpy: |
  >>> sample(np.array([[5, 0, 5], [5, 0, 5]], np.float32), np.array([0.4, 0.5], np.float32), k=2)
  array([0, 2], dtype=int32)
