"""A file that the product makes, held in memory: an export, a figure or a report."""

import base64
import html
import re
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from cellwiring.api.options import File
from cellwiring.engine.errors import InputError

MEDIA_TYPES = {
    ".tsv": "text/tab-separated-values",
    ".csv": "text/csv",
    ".sif": "text/plain",
    ".bnet": "text/plain",
    ".graphml": "application/graphml+xml",
    ".cx2": "application/json",
    ".sbml": "application/sbml+xml",
    ".html": "text/html",
    ".svg": "image/svg+xml",
    ".png": "image/png",
    ".pdf": "application/pdf",
}
_NEVER_WRITTEN = (".xlsx", ".xls", ".ods", ".docx", ".pptx", ".jpg", ".jpeg", ".tif", ".tiff", ".eps")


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
        """Made from the title, and safe in a folder or an HTTP header whatever that holds."""
        return (re.sub(r"[^A-Za-z0-9_.-]+", "_", self.title).strip("._-") or "run") + self.suffix

    @property
    def text(self) -> str:
        return self.content.decode()

    @property
    def data_url(self) -> str:
        return f"data:{self.media_type};base64,{base64.b64encode(self.content).decode()}"

    def save(self, file: File | None = None) -> Self:
        """Write it, by default to `filename` in the working folder."""
        path = writable(self.filename if file is None else file)
        check_suffix(path, self.suffix)
        path.write_bytes(self.content)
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


def writable(file: File) -> Path:
    path = Path(file).expanduser()
    if path.is_dir() or not path.parent.is_dir():
        raise InputError(f"Cannot write {path}. Name a file in a folder that exists.")
    return path


def check_suffix(path: Path, held: str) -> None:
    """Refuse a name that promises another type of file than `held`, and so would not open."""
    promised = path.suffix.lower()
    if promised != held and promised in (*MEDIA_TYPES, *_NEVER_WRITTEN, ".gz", ".zip"):
        raise InputError(
            f"{path.name} would hold {held[1:].upper()}, not {promised[1:].upper()}. "
            f"Name it {path.stem}{held}, or ask for another format."
        )
