"""A file that the product makes, held in memory: an export, a figure or a report."""

import base64
import hashlib
import html
import re
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from cellwiring.api.results.saving import MEDIA_TYPES, writable, write_beside, write_whole
from cellwiring.engine.options import (
    File,
)

_LONGEST = 220
"""Bytes of a stem. File systems allow 255 for a whole name."""


def safe_stem(title: str) -> str:
    """Safe in a folder, whatever the title holds. A sum stands for any sign or excess that has to go."""
    stem = re.sub(r"[^\w.-]+", "_", title).strip("._-")
    short = stem.encode()[:_LONGEST].decode(errors="ignore")
    if stem and short == stem and re.sub(r"\w", "", title).isascii():
        return stem
    return f"{short or 'run'}-{hashlib.sha256(title.encode()).hexdigest()[:8]}"


@dataclass(frozen=True)
class Document:
    """Text is in UTF-8. Jupyter displays figures and reports."""

    title: str
    suffix: str
    content: bytes = field(repr=False)
    saved_as: Path | None = None

    @property
    def media_type(self) -> str:
        return MEDIA_TYPES[self.suffix]

    @property
    def filename(self) -> str:
        return safe_stem(self.title) + self.suffix

    @property
    def text(self) -> str:
        return self.content.decode()

    @property
    def data_url(self) -> str:
        return f"data:{self.media_type};base64,{base64.b64encode(self.content).decode()}"

    def save(self, file: File | None = None) -> Self:
        """Write it. Without a name it goes to the working folder, where it overwrites nothing."""
        if file is None:
            return replace(self, saved_as=write_beside(Path(self.filename), self.content))
        path = writable(file, self.suffix)
        write_whole({path: self.content})
        return replace(self, saved_as=path)

    @property
    def summary(self) -> dict[str, Any]:
        held = {"file": str(self.saved_as)} if self.saved_as else {"content": self.text}
        return {"media_type": self.media_type, "bytes": len(self.content), **held}

    def describe(self) -> str:
        """What the command line prints: where it went, or else the text itself."""
        return f"{self.saved_as}\n" if self.saved_as else self.text

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        if self.suffix == ".html":  # the frame keeps the page's script and styles out of the notebook
            frame = '<iframe sandbox="allow-scripts allow-downloads" style="width:100%;height:900px;border:0"'
            return {"text/html": f'{frame} srcdoc="{html.escape(self.text)}"></iframe>'}
        if self.suffix == ".png":
            return {self.media_type: base64.b64encode(self.content).decode()}
        return {self.media_type: self.text} if self.suffix == ".svg" else {}
