cell: Linear
takes_input: true
mindspore_cell:
  first: int
  advice: unlike nn.Dense it holds no weights, so write Linear()(x, weight, bias)
doc: |
  activation(x @ weight.T + bias) + residual, summed in float32 and rounded once. activation is None or "silu".

  x has the shape (..., k), weight (n, k), bias (n,) and residual (..., n). All have one dtype.
mindspore: |
  >>> x, weight = ms.Tensor([[1, 2]], ms.float16), ms.Tensor([[10, 10], [2, -1]], ms.float16)
  >>> print(linear(x, weight, residual=x, activation="silu"))
  [[31.  2.]]
numpy: |
  >>> x, weight = np.array([[1, 2]], np.float16), np.array([[10, 10], [2, -1]], np.float16)
  >>> linear(x, weight, residual=x, activation="silu")
  array([[31.,  2.]], dtype=float16)
