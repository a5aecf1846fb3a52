"""The cases compute nothing of use."""


def golden(x, line, bad, blocks):
    return x
