"""Controlling the private Neo4j server."""

import shlex
from typing import Any

from cellwiring import queries
from cellwiring.engine.errors import InputError


def db_start() -> dict[str, Any]:
    """Start the private Neo4j. Any command that needs it does this too."""
    _private_server().start()
    return db_status()


def db_stop() -> dict[str, Any]:
    """Stop the private Neo4j. Its data stay."""
    _private_server().stop()
    return db_status()


def db_status() -> dict[str, Any]:
    """Say which Neo4j is in use, whether it runs, and how another client connects to it."""
    if own := queries.own_server():
        queries.open_graph()
        return {
            "server": "own",
            "running": True,
            "uri": own.uri,
            "username": own.username,
            "database": own.database,
        }
    server = queries.PrivateServer()
    running = server.running()
    status = {"server": "private", "running": running is not None, "home": str(server.home)}
    if running is None:
        return status
    login = f'-u {queries.USERNAME} -p "$(cat {shlex.quote(str(server.password_file))})"'
    return status | {
        "pid": running.pid,
        "uri": running.uri,
        "username": queries.USERNAME,
        "password_file": str(server.password_file),
        "database": "neo4j",
        "connect": f"cypher-shell -a {running.uri} {login}",
    }


def _private_server() -> "queries.PrivateServer":
    if own := queries.own_server():
        raise InputError(
            f"NEO4J_URI names a server of your own ({own.uri}), which cellwiring does not start or stop. "
            "Unset it to control the private one."
        )
    return queries.PrivateServer()
