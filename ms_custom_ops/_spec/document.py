"""YAML, without the surprises that would make a spec mean something else than it says."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

import yaml

_MOST_BYTES = 1 << 20


class _Loader(yaml.SafeLoader):
    def compose_node(self, parent: Any, index: Any) -> Any:
        # A few nested aliases describe more data than any memory holds.
        if self.check_event(yaml.AliasEvent):
            raise ValueError(f"line {self.peek_event().start_mark.line + 1}: aliases are not supported")
        return super().compose_node(parent, index)

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise ValueError(f"line {key.start_mark.line + 1}: the key {key.value} is there twice")
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


# YAML 1.1 reads 1e-35 as text, since it has no point.
_Loader.add_implicit_resolver(
    "tag:yaml.org,2002:float", re.compile(r"[-+]?\d+(\.\d*)?[eE][-+]?\d+$"), list("-+0123456789")
)


def read_document(file: Path) -> Any:
    try:
        if not file.is_file():
            raise ValueError("there is no such file; an operator is a folder with an op.yaml")
        if file.stat().st_size > _MOST_BYTES:
            raise ValueError("the file is larger than the limit of 1 MiB")
        return yaml.load(file.read_bytes(), _Loader)
    except OSError as error:
        raise ValueError(error.strerror) from None
    except RecursionError:
        raise ValueError("the file is nested too deeply") from None
    except yaml.reader.ReaderError as error:
        raise ValueError(f"the text is not UTF-8 or UTF-16 at byte {error.position}: {error.reason}") from None
    except yaml.MarkedYAMLError as error:
        line = f"line {error.problem_mark.line + 1}: " if error.problem_mark else ""
        raise ValueError(f"{line}{error.problem}") from None
