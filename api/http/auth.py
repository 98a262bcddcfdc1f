"""Whom the service answers, and how much it takes from them."""

import re
import secrets
from dataclasses import dataclass, field
from urllib.parse import quote

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import RedirectResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from cellwiring.api.http import errors, peers
from cellwiring.api.http.requests import WITH_FILES

MAX_JSON_BYTES = 1_000_000
LOOPBACK_NAMES = frozenset({"localhost", "127.0.0.1", "::1"})
PUBLIC = re.compile(r"/(docs|openapi\.json|access|(static-offline-docs|web)/.*)?")
"""The application's files and the manual. They hold no data, and a browser cannot send a token for them."""
_HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Frame-Options": "SAMEORIGIN",
    "Cache-Control": "no-cache",  # or a browser would mix the scripts of two releases
}


@dataclass(frozen=True)
class Access:
    hosts: frozenset[str]
    """The names to answer to, besides loopback's and the address that a request arrives at."""
    max_upload_bytes: int
    token: str | None = field(repr=False)
    users: frozenset[int] | None
    """Which of the machine's users it answers; None for all."""

    def admits(self, headers: Headers) -> bool:
        if self.token is None:
            return True
        scheme, _, given = headers.get("authorization", "").partition(" ")
        return (
            secrets.compare_digest(given.encode("latin-1"), self.token.encode())
            and scheme.lower() == "bearer"
        )


@dataclass(frozen=True)
class Gate:
    app: ASGIApp
    access: Access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        headers, received = Headers(scope=scope), 0
        multipart = headers.get("content-type", "").lower().startswith("multipart/form-data")
        uploads = multipart and (
            scope["path"].startswith(("/datasets/", "/builds/")) or scope["path"].endswith(WITH_FILES)
        )
        most = self.access.max_upload_bytes if uploads else MAX_JSON_BYTES

        async def counted() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            _check_size(received, most)
            return message

        async def marked(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        try:
            self._check_sender(scope, headers)
            _check_size(int(headers.get("content-length", 0)), most)
        except HTTPException as refusal:
            if refusal.status_code == 401 and "text/html" in headers.get("accept", ""):
                return await RedirectResponse(_view_of(scope["path"]), 303)(scope, receive, marked)
            return await errors.response(refusal)(scope, receive, marked)
        await self.app(scope, counted, marked)

    def _check_sender(self, scope: Scope, headers: Headers) -> None:
        users = self.access.users
        if users and not (scope["client"] and peers.owner(scope["client"], scope["server"]) in users):
            advice = "To let others in, serve with a token in CELLWIRING_TOKEN."
            raise HTTPException(403, f"This server answers only the user who started it. {advice}")
        host = headers.get("host", "").lower()
        name, colon, port = host.rpartition(":")
        name = (name if colon and port.isdecimal() else host).removeprefix("[").removesuffix("]")
        if name not in {*LOOPBACK_NAMES, *self.access.hosts, scope["server"][0]}:
            raise HTTPException(403, "This server does not answer to that Host name. See --allow-hosts.")
        origin = headers.get("origin")
        foreign = origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}")
        from_elsewhere = headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
        if foreign or (from_elsewhere and not _is_link(scope, headers)):
            raise HTTPException(403, "This server does not answer other sites' pages.")
        if not (PUBLIC.fullmatch(scope["path"]) or self.access.admits(headers)):
            message = "Send the server's token in the header `Authorization: Bearer TOKEN`."
            raise HTTPException(401, message, {"WWW-Authenticate": "Bearer"})


def _is_link(scope: Scope, headers: Headers) -> bool:
    """A link opens a whole tab, which the page that held it cannot read, and no GET changes anything."""
    fetched = headers.get("sec-fetch-mode"), headers.get("sec-fetch-dest")
    return scope["method"] == "GET" and fetched == ("navigate", "document")


def _view_of(path: str) -> str:
    """Where a person who follows a link without the token can sign in, and then see its run."""
    run = re.fullmatch(r"/runs/(.+?)(/(report|about|network|(tables|exports|figures)/[^/]+))?", path)
    return f"/#/runs/{quote(run[1], safe='')}" if run else "/"


def _check_size(size: int, most: int) -> None:
    if size > most:
        raise HTTPException(413, f"The request is larger than the limit of {most:,} bytes.")
