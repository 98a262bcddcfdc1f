"""The `cellwiring` command. Only the subcommand that was typed is built."""

import atexit
import gc
import io
import logging
import sys

import click

from cellwiring.api.cli.flags import WorkflowCommand, respelled
from cellwiring.api.workflows.commands import GROUPS, commands
from cellwiring.engine.errors import CellwiringError
from cellwiring.engine.options import Declared
from cellwiring.queries.progress import log


class _Group(click.Group):
    """The commands whose words start with `start`."""

    def __init__(self, start: str, help: str) -> None:
        super().__init__(start.strip(), help=help, context_settings={"help_option_names": ["-h", "--help"]})
        self.start = start

    def list_commands(self, ctx: click.Context) -> list[str]:
        rests = (words.removeprefix(self.start) for words in commands() if words.startswith(self.start))
        return list(dict.fromkeys(rest.split()[0] for rest in rests))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if (words := self.start + cmd_name) in GROUPS:
            return _Group(f"{words} ", GROUPS[words])
        if words not in commands():
            self.commands = dict.fromkeys(
                self.list_commands(ctx), self
            )  # click suggests the nearest of these
            return None
        return WorkflowCommand(commands()[words])

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        rows = [
            (name, GROUPS.get(self.start + name) or commands()[self.start + name].description.splitlines()[0])
            for name in self.list_commands(ctx)
        ]
        with formatter.section("Commands"):
            formatter.write_dl(rows)


def main() -> None:
    # Importing the numerical libraries makes many lasting objects. Walking them again and again, and once
    # more at exit, would take a fifth of a short command's time.
    gc.set_threshold(500_000)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # on Windows, a pipe or a file would get cp1252
    options: dict[str, Declared] = {}  # the command that runs fills this

    class Respelling(logging.Formatter):
        def format(self, record: logging.LogRecord) -> str:
            return respelled(record.getMessage(), options.values())

    log.addHandler(handler := logging.StreamHandler())
    handler.setFormatter(Respelling())
    log.setLevel(logging.INFO)
    program = _Group("", "Work out how a cell's signalling is wired, in a Neo4j graph.")
    program = click.version_option(package_name="cellwiring", message="cellwiring %(version)s")(program)
    try:
        program(prog_name="cellwiring", obj=options, max_content_width=110)
    except CellwiringError as error:
        sys.exit(f"Error: {respelled(str(error), options.values())}")
    except MemoryError:
        sys.exit("Error: there is not enough memory for this. Ask for less, or cut the network down.")
    except OSError as error:
        sys.exit(f"Error: {error.filename or 'cannot write the result'}: {error.strerror}.")
