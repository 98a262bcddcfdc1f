"""`figure`."""

from typing import Annotated, Any, cast, get_args

from cellwiring.api.options import File, Help
from cellwiring.api.output import figures
from cellwiring.api.output.figures.choices import FIGURE_PATHS, MOST_FIGURE_PATHS, Image, Palette
from cellwiring.api.results.document import Document
from cellwiring.api.results.saving import writable
from cellwiring.api.results.stored import Run
from cellwiring.api.workflows.catalogue import run as stored_run
from cellwiring.engine.errors import InputError
from cellwiring.engine.reconstruction.path_options import check_count
from cellwiring.queries.progress import log

RunName = Annotated[str, Help("A stored run.")]
Colours = Annotated[
    Palette | None,
    Help("How compartments are coloured: as in the LocPL paper (the default), or for colour-blind readers."),
]


def figure(
    run: RunName,
    *,
    show: Annotated[
        str | None,
        Help(
            "Which figure: network (the default); a model's fit, beta_path or family; "
            "an evaluation's precision_recall, f1, posfrac or ties."
        ),
    ] = None,
    file: Annotated[
        File | None, Help("The .svg, .png or .pdf file to write. By default, RUN-FIGURE.svg.", "-o --output")
    ] = None,
    k: Annotated[int | None, Help(f"How many paths to draw. By default {FIGURE_PATHS}.", "-k")] = None,
    palette: Colours = None,
) -> Document:
    """Write one of a run's figures."""
    format = cast(Image, "svg" if file is None else writable(file).suffix[1:].lower())
    return figure_document(stored_run(run), show, format=format, k=k, palette=palette).save(file)


def figure_names(run: Run) -> list[str]:
    return list(figures.figures(run))


def figure_document(
    run: Run,
    show: str | None = None,
    *,
    format: Image = "svg",
    k: int | None = None,
    palette: Palette | None = None,
) -> Document:
    """A figure, without writing it."""
    check_choice("The figure's file type", format, Image)
    check_path_options(run, k, MOST_FIGURE_PATHS, palette)
    drawings = figures.figures(run, k or FIGURE_PATHS, palette or "paper")
    name = next(iter(drawings), "") if show is None else show.replace("-", "_")
    if name not in drawings:
        lack = f"no figure {name!r}. Choose {', '.join(drawings)}" if drawings else "no figure. Export it"
        raise InputError(f"The {run.summary['job']} {run.name!r} has {lack}.")
    return figures.rendered(f"{run.name}-{name}", drawings[name], format)


def check_path_options(run: Run, k: int | None, most: int, palette: Palette | None) -> None:
    """Refuse those that are out of range, or that would have no effect on this run."""
    job = run.summary["job"]
    for option, value in (("-k", k), ("--palette", palette)):
        if value is not None and job != "reconstruction":
            raise InputError(f"{option} concerns paths, and the {job} {run.name!r} has none. Leave it out.")
    if k is not None:
        check_count("-k", k, 1, most)
    if palette is not None:
        check_choice("The palette", palette, Palette)
        if "localization" not in run.summary:
            log.warning("--palette has no effect, as %r used no localization scores.", run.name)


def check_choice(option: str, value: str, choices: Any) -> None:
    if value not in get_args(choices):
        raise InputError(f"{option} is {value!r}. Choose {', '.join(get_args(choices))}.")
