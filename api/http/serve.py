"""Starting the HTTP service."""

import gc
import ipaddress
import os
import re
import socket
import threading
import webbrowser
from typing import Annotated

from cellwiring import queries
from cellwiring.engine.errors import InputError
from cellwiring.engine.name_lists import names
from cellwiring.engine.options import (
    Names,
    Option,
    checked,
)
from cellwiring.queries.progress import log

TOKEN_VARIABLE = "CELLWIRING_TOKEN"
USUAL_THRESHOLD = 2000
"""The garbage collector's, which the command line raises for short commands."""


@checked
def serve(
    *,
    port: Annotated[int, Option("The port to listen on; 0 for any free one.", 0, 65535)] = 8000,
    host: Annotated[
        str, Option(f"The address to listen on. Any but loopback needs a token in {TOKEN_VARIABLE}.")
    ] = "127.0.0.1",
    allow_hosts: Annotated[Names | None, Option("More Host names to answer to, such as a proxy's.")] = None,
    workers: Annotated[int, Option("How many jobs run at once.", 1, 256)] = 2,
    max_upload: Annotated[int, Option("The largest upload, in megabytes.", 1, 1_000_000)] = 1000,
    open_browser: Annotated[bool, Option("Open the application in your browser.", flags="--open")] = False,
) -> str:
    """Serve the application and the HTTP API until interrupted."""
    token, more = os.environ.get(TOKEN_VARIABLE) or None, names(allow_hosts or [])
    if token is not None and not re.fullmatch(r"[!-~]{16,}", token):
        raise InputError(f"{TOKEN_VARIABLE} needs 16 or more ASCII characters, and no spaces.")
    try:
        family, _, _, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        if token is None and (more or not ipaddress.ip_address(address[0]).is_loopback):
            raise InputError(
                f"Other machines could reach the service at {more[0] if more else host}. Set "
                f"{TOKEN_VARIABLE} to a long random text, such as `openssl rand -hex 24` prints."
            )
        listener = socket.create_server(address, family=family, backlog=1024)
    except (OSError, UnicodeError) as error:
        raise InputError(f"Cannot listen on {host}, port {port}: {error}. Choose another.") from error
    with listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # connections inherit it
        queries.open_graph()
        from cellwiring.api.http import app, auth, peers

        gc.freeze()
        gc.set_threshold(USUAL_THRESHOLD)
        url = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
        log.info("Open %s in your browser. The HTTP API's manual is at /docs. Ctrl-C stops the server.", url)
        if open_browser:  # the listener holds the browser's request until the server is up
            threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
        hosts = frozenset(name.lower() for name in [host, *more])
        users = None if token else peers.own_users(listener)
        if not (token or users):
            log.warning("Any user of this machine can use it. To keep them out, set %s.", TOKEN_VARIABLE)
        app.run(listener, auth.Access(hosts, max_upload * 1_000_000, token, users), workers)
    return ""
