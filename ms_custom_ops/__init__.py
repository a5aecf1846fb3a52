"""MindSpore operators written in Ascend C, whose real kernel source runs on a CPU."""

from ms_custom_ops._errors import BuildError, KernelError
from ms_custom_ops._operator import load

__version__ = "0.1.0"
__all__ = ["BuildError", "KernelError", "load"]
