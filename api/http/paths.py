"""Names with a slash in a request's path: `/runs/wnt%2Freport` is a run, and `/runs/wnt/report` a report."""

from dataclasses import dataclass
from urllib.parse import unquote

from fastapi import Request
from starlette.types import ASGIApp, Receive, Scope, Send

_SLASH = "\0"
"""Stands for an encoded slash while the route is chosen. No name has it."""


@dataclass(frozen=True)
class HiddenSlashes:
    app: ASGIApp

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if b"%2f" in (raw := scope.get("raw_path") or b"").lower():
            scope = {
                **scope,
                "path": "/".join(unquote(part).replace("/", _SLASH) for part in raw.split(b"/")),
            }
        await self.app(scope, receive, send)


async def restore_slashes(request: Request) -> None:
    request.path_params.update(
        {key: value.replace(_SLASH, "/") for key, value in request.path_params.items()}
    )
