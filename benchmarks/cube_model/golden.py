def golden(a, b, cores, share_m, share_n, base_m, base_n, step_a, step_b, b_lies_along_k, way):
    return a @ (b.T if b_lies_along_k else b.reshape(b.shape[::-1]))
