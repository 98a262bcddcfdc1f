"""The `cellwiring` command."""

import atexit
import gc
import logging
import sys

import typer

from cellwiring import api as cw
from cellwiring.api.cli.flags import command
from cellwiring.api.output.exports.formats import export_suffix
from cellwiring.queries.progress import log

app = typer.Typer(
    help="Work out how a cell's signalling is wired, in a Neo4j graph.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command("demo")(command(cw.demo))
app.command("reconstruct")(command(cw.reconstruct))
app.command("train")(command(cw.train))
app.command("evaluate")(command(cw.evaluate))
app.command("compare")(command(cw.compare))
app.command("cnorfeeder-paper")(command(cw.cnorfeeder_paper, table=True))
app.command("pathlinker")(command(cw.pathlinker))
app.command("locpl")(command(cw.locpl))
app.command("extract")(command(cw.extract, table=True))
app.command("export")(command(cw.export, table=True, suffix=lambda given: export_suffix(given["format"])))
app.command("report")(command(cw.report, did="Wrote "))
app.command("figure")(command(cw.figure, did="Wrote "))
app.command("query")(command(cw.query, table=True))
app.command("queries")(command(cw.named_queries))
app.command("serve")(command(cw.serve))
app.command("list")(command(cw.list_stored, table=True))
app.command("skipped")(command(cw.skipped, table=True))
app.command("fetch")(command(cw.fetch))
app.command("delete")(command(cw.delete, did="Deleted ", brief=True))

load = typer.Typer(help="Load a file into the graph.", no_args_is_help=True)
app.add_typer(load, name="load")
for workflow in (
    cw.load_interactome,
    cw.load_localization,
    cw.load_comppi,
    cw.load_pathway,
    cw.load_pkn,
    cw.load_pin,
    cw.load_identifiers,
    cw.load_experiment,
):
    load.command(workflow.__name__.removeprefix("load_"))(command(workflow, did="Loaded "))

build = typer.Typer(help="Make a network from loaded ones.", no_args_is_help=True)
app.add_typer(build, name="build")
build.command("interactome")(command(cw.build_interactome, did="Built "))
build.command("pkn")(command(cw.build_pkn, did="Built "))

batch = typer.Typer(help="Make many runs, on all cores or a cluster.", no_args_is_help=True)
app.add_typer(batch, name="batch")
batch.command("reconstruct")(command(cw.batch_reconstruct, table=True))
batch.command("train")(command(cw.batch_train, table=True))

db = typer.Typer(help="Control the private Neo4j server.", no_args_is_help=True)
app.add_typer(db, name="db")
db.command("start")(command(cw.db_start))
db.command("stop")(command(cw.db_stop))
db.command("status")(command(cw.db_status))
db.command("backup")(command(cw.db_backup))
db.command("restore")(command(cw.db_restore))


def main() -> None:
    # Importing the numerical libraries makes many lasting objects. Walking them again and again, and once
    # more at exit, would take a fifth of a short command's time.
    gc.set_threshold(500_000)
    atexit.register(gc.freeze)
    log.addHandler(logging.StreamHandler())
    log.setLevel(logging.INFO)
    try:
        app(prog_name="cellwiring")
    except cw.CellwiringError as error:
        sys.exit(f"Error: {error}")
    except MemoryError:
        sys.exit("Error: there is not enough memory for this. Ask for less, or cut the network down.")
    except OSError as error:
        sys.exit(f"Error: {error.filename or 'cannot write the result'}: {error.strerror}.")
