cell: SiLU
takes_input: true
doc: |
  x * sigmoid(x), computed in float32 and rounded once.
mindspore: |
  >>> print(silu(ms.Tensor([0, 30], ms.float16)))
  [ 0. 30.]
numpy: |
  >>> silu(np.array([0, 30], np.float16))
  array([ 0., 30.], dtype=float16)
