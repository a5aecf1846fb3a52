cell: Sigmoid
takes_input: true
doc: |
  1 / (1 + exp(-x)), within 4 ULP in float32 and 1 ULP in the 16-bit types.
mindspore: |
  >>> print(sigmoid(ms.Tensor([float("-inf"), 0, float("inf")], ms.float32)))
  [0.  0.5 1. ]
numpy: |
  >>> sigmoid(np.array([-np.inf, 0, np.inf], np.float32))
  array([0. , 0.5, 1. ], dtype=float32)
