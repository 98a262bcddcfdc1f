"""Copying the private server's graph to a file and back, in Neo4j's own dump format."""

import secrets
import shutil
from pathlib import Path

from cellwiring.engine.errors import DatabaseError, InputError
from cellwiring.queries.progress import progress
from cellwiring.queries.server.private import PrivateServer

_DUMP = "neo4j.dump"
"""The name that the admin tool gives a dump, and expects of one."""


def back_up(server: PrivateServer, file: Path) -> None:
    """Neo4j Community dumps only a stopped database. `file` appears when it is whole."""
    server.start()  # a store that was not shut down cleanly must recover first
    try:
        _dump(server, file)
    except DatabaseError:
        # On Windows, stopping kills it. A start recovers it, and leaves nothing more to recover.
        server.start()
        _dump(server, file)


def _dump(server: PrivateServer, file: Path) -> None:
    with server.stopped(), server.draft_folder(file.parent) as folder, progress("Backing up"):
        server.administer("could not be backed up", "database", "dump", "neo4j", f"--to-path={folder}")
        (folder / _DUMP).replace(file)


def restore(server: PrivateServer, file: Path) -> None:
    """Unpack the dump into a second server and see that start, before anything of the first is given up."""
    trial = server.trial
    with server.stopped():
        try:
            trial.folder.mkdir(parents=True)
            shutil.copyfile(file, trial.folder / _DUMP)
            with progress("Restoring"):
                trial.set_password(
                    server.password() if server.password_file.exists() else secrets.token_hex(24)
                )
                trial.administer(
                    "could not load it", "database", "load", "neo4j", f"--from-path={trial.folder}"
                )
            trial.start()
            trial.stop()
            server.adopt(trial.folder / "data")
        except DatabaseError as error:
            raise InputError(
                f"{file} could not be restored, and the graph is as it was. It must be a whole file from "
                "`cellwiring db backup`, and the disk must have room for its content."
            ) from error
        finally:
            server.tidy()
