"""What an operator is: its op.yaml, and the rules that follow from it for a call's arguments."""

from ms_custom_ops._spec.model import SIZE, TEMPLATE, Attribute, Case, Parameter, Spec, Tolerance
from ms_custom_ops._spec.reader import builtin_folders, read_spec

__all__ = ["SIZE", "TEMPLATE", "Attribute", "Case", "Parameter", "Spec", "Tolerance", "builtin_folders", "read_spec"]
