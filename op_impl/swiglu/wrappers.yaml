cell: SwiGLU
mindspore_function:
  keywords: [input, dim]
  advice: for ops.swiglu(x, dim), write mco.swiglu(*ops.chunk(x, 2, dim))
doc: |
  gate * sigmoid(gate) * up, computed in float32 and rounded once. Both have one shape and one dtype.
mindspore: |
  >>> print(swiglu(ms.Tensor([0, 30], ms.float16), ms.Tensor([2, 2], ms.float16)))
  [ 0. 60.]
numpy: |
  >>> swiglu(np.array([0, 30], np.float16), np.array([2, 2], np.float16))
  array([ 0., 60.], dtype=float16)
