"""The cases compute nothing of use."""


def golden(x, line, bad, blocks, kernel_type):
    return x
