"""What a Python call reports shows as its text: in print, at a prompt and in a notebook."""

from __future__ import annotations

import html


class Shown:
    def __repr__(self) -> str:
        return str(self)

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(str(self))}</pre>"


class Text(Shown, str):
    pass
