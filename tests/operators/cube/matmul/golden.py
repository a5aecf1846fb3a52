def golden(a, b, bias, way, a_is_transposed, b_is_transposed, has_bias, cores, base):
    return (a.T if a_is_transposed else a) @ (b.T if b_is_transposed else b) + bias * has_bias
