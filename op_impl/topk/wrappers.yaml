cell: TopK
takes_input: true
mindspore_cell:
  first: bool
  advice: for ops.TopK({dim}), write TopK(sorted={dim})
doc: |
  The k largest or smallest elements along `dim` (by default the last), and their int32 indices.

  They are exactly the first k of a stable sort: NaN ranks above +inf, -0 equals +0, and ties go to the lower index.
  Both results have the shape of x, with k at `dim`. They are sorted even if `sorted` is False. x may also hold
  integers.
mindspore: |
  One compiled graph serves every k if k is an integer Tensor of one element, or `ms.mutable`.

  >>> values, indices = topk(ms.Tensor([1, 2, 5, 4, 5], ms.float32), ms.Tensor(3))
  >>> print(values, indices)
  [5. 5. 4.] [2 4 3]
numpy: |
  >>> topk(np.array([1, 2, 5, 4, 5], np.float32), 3)
  (array([5., 5., 4.], dtype=float32), array([2, 4, 3], dtype=int32))
