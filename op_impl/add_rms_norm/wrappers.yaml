cell: AddRMSNorm
mindspore_function:
  keywords: [x1, x2, gamma, epsilon]
  advice: >-
    for y, rstd, total = ops.add_rms_norm(x1, x2, gamma, epsilon),
    write y, total = mco.add_rms_norm(x1, x2, gamma, eps=epsilon)
doc: |
  With s = x + residual: s / sqrt(mean(s^2) + eps) * weight along the last dimension, and s itself.

  x and residual have one shape (..., n), and weight has (n,). Both results are computed in float32 and rounded once.
  MindSpore's add_rms_norm has a third result between them, rstd, which this lacks.
mindspore: |
  >>> print(*add_rms_norm(*(ms.Tensor(each, ms.float16) for each in ([1, -3], [1, 1], [5, 7]))))
  [ 5. -7.] [ 2. -2.]
numpy: |
  >>> add_rms_norm(*np.array([[1, -3], [1, 1], [5, 7]], np.float16))
  (array([ 5., -7.], dtype=float16), array([ 2., -2.], dtype=float16))
