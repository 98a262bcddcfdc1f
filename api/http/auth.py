"""Whom the service answers, and how much it takes from them."""

import secrets
from dataclasses import dataclass, field

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from cellwiring.api.http import errors as failures
from cellwiring.api.http.requests import WITH_FILES

MAX_JSON_BYTES = 1_000_000
LOOPBACK_NAMES = frozenset({"localhost", "127.0.0.1", "::1"})
MANUAL = ("/docs", "/openapi.json", "/static-offline-docs/")
"""These hold no data, and a browser cannot send a token for them."""


@dataclass(frozen=True)
class Access:
    hosts: frozenset[str]
    """The names to answer to, besides loopback's and the address that a request arrives at."""
    max_upload_bytes: int
    token: str | None = field(repr=False)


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
                MutableHeaders(scope=message).update(
                    {"X-Content-Type-Options": "nosniff", "Cross-Origin-Resource-Policy": "same-origin"}
                )
            await send(message)

        try:
            self._check_sender(scope, headers)
            _check_size(int(headers.get("content-length", 0)), most)
        except HTTPException as refusal:
            return await failures.response(refusal)(scope, receive, marked)
        await self.app(scope, counted, marked)

    def _check_sender(self, scope: Scope, headers: Headers) -> None:
        host = headers.get("host", "").lower()
        name, colon, port = host.rpartition(":")
        name = (name if colon and port.isdecimal() else host).removeprefix("[").removesuffix("]")
        if name not in {*LOOPBACK_NAMES, *self.access.hosts, scope["server"][0]}:
            raise HTTPException(403, "This server does not answer to that Host name. See --allow-hosts.")
        origin = headers.get("origin")
        foreign = origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}")
        if foreign or headers.get("sec-fetch-site", "none") not in ("none", "same-origin"):
            raise HTTPException(403, "This server does not answer other sites' pages.")
        if self.access.token is not None and not scope["path"].startswith(MANUAL):
            scheme, _, given = headers.get("authorization", "").partition(" ")
            right = secrets.compare_digest(given.encode("latin-1"), self.access.token.encode())
            if scheme.lower() != "bearer" or not right:
                message = "Send the server's token in the header `Authorization: Bearer TOKEN`."
                raise HTTPException(401, message, {"WWW-Authenticate": "Bearer"})


def _check_size(size: int, most: int) -> None:
    if size > most:
        raise HTTPException(413, f"The request is larger than the limit of {most:,} bytes.")
