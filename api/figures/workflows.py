"""`figure`."""

from typing import Annotated, Any, cast, get_args

from cellwiring.api import figures
from cellwiring.api.catalogue import run as stored_run
from cellwiring.api.documents import Document, writable
from cellwiring.api.figures.choices import FIGURE_PATHS, MOST_FIGURE_PATHS, Image, Palette
from cellwiring.api.options import File, Help, check_range
from cellwiring.api.results import Run
from cellwiring.engine.errors import InputError

RunName = Annotated[str, Help("A stored run.")]
Colours = Annotated[
    Palette, Help("How compartments are coloured: as in the LocPL paper, or safely for colour-blind readers.")
]


def figure(
    run: RunName,
    *,
    show: Annotated[
        str | None, Help("Which figure: network (the default), or a model's fit, beta_path or family.")
    ] = None,
    file: Annotated[
        File | None, Help("The .svg, .png or .pdf file to write. By default, RUN-FIGURE.svg.", "-o --output")
    ] = None,
    k: Annotated[int, Help("How many paths to draw.", "-k")] = FIGURE_PATHS,
    palette: Colours = "paper",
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
    k: int = FIGURE_PATHS,
    palette: Palette = "paper",
) -> Document:
    """A figure, without writing it."""
    check_range("-k", k, 1, MOST_FIGURE_PATHS)
    check_choice("The palette", palette, Palette)
    check_choice("The figure's file type", format, Image)
    drawings = figures.figures(run, k, palette)
    name = next(iter(drawings), "") if show is None else show.replace("-", "_")
    if name not in drawings:
        remedy = f"Choose {', '.join(drawings)}." if drawings else "Export its tables."
        raise InputError(f"The {run.summary['job']} {run.name!r} has no figure {name!r}. {remedy}")
    return figures.rendered(f"{run.name}-{name}", drawings[name], format)


def check_choice(option: str, value: str, choices: Any) -> None:
    if value not in get_args(choices):
        raise InputError(f"{option} is {value!r}. Choose {', '.join(get_args(choices))}.")
