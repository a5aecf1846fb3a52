"""Keeps amp's level O1 from rewriting our functions.

It copies each function that a construct calls into a module of its own, without that function's globals. It spares
only what lies in a site-packages outside the working folder, and what is on its list.
"""

from __future__ import annotations

import functools

from mindspore.rewrite.parsers.assign_parser import AssignParser


class _AnythingOfOurs:
    def __eq__(self, other: object) -> bool:
        return str(getattr(other, "__module__", "")).partition(".")[0] == "ms_custom_ops"


@functools.cache
def spare_our_functions() -> None:
    AssignParser._function_parse_black_list.append(_AnythingOfOurs())
