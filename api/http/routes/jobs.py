"""The routes that start work, and those that follow and cancel it."""

import asyncio
import os
import re
import secrets
import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, Any, get_args

from fastapi import APIRouter, Body, Form, Query, Response
from fastapi.concurrency import run_in_threadpool

from cellwiring import api as cw
from cellwiring import queries
from cellwiring.api.http import errors as failures
from cellwiring.api.http.auth import WITH_FILES
from cellwiring.api.http.jobs import Job, Jobs, Ticket
from cellwiring.api.http.requests import request_model, saved
from cellwiring.api.http.responses import Page, Paged
from cellwiring.api.http.tasks import perform
from cellwiring.queries.kinds import Kind

MAX_WAIT = 600
AT_ONCE = 10
"""Seconds in which even a new worker finds a mistake in a name."""

Wait = Annotated[
    float, Query(ge=0, le=MAX_WAIT, description="Seconds to hold the answer back until the job has ended.")
]

RUNS: dict[str, tuple[str, dict[str, Any]]] = {
    "reconstruct": ("reconstruction", {"interactome": "human", "pathway": "Wnt", "k": 100, "name": "wnt"}),
    "train": ("training", {"pkn": "liver", "experiment": "dream", "name": "model"}),
    "evaluate": ("evaluation", {"runs": ["wnt"], "name": "wnt-judged"}),
}
"""For each workflow that stores a run, what the run is called and an example."""
_STARTED: dict[int | str, Any] = {201: {"model": Job, "description": "The job succeeded within `wait`."}}


def routes(jobs: Jobs, scratch: Path) -> APIRouter:
    router = APIRouter()

    def submit(workflow: str, kind: Kind, request: Any, waits: bool) -> Ticket:
        jobs.check_room()
        given = {name: getattr(request, name) for name in request.model_fields_set}
        if not (waits and jobs.has_idle_worker()):  # else the job itself says so at once
            _check_names(kind, request, given)
        folder = scratch / secrets.token_hex(8)
        tidy = partial(shutil.rmtree, folder, ignore_errors=True)
        try:
            folder.mkdir()
            options = {name: saved(value, folder / name) for name, value in given.items()}
            hidden = re.escape(f"{folder}{os.sep}") + r"\w+."
            return jobs.submit(workflow, request.name, partial(perform, workflow, options, hidden), tidy)
        except BaseException:
            tidy()
            raise

    def add(path: str, workflow: Callable[..., Any], kind: Kind, body: Any, tag: str) -> None:
        async def start(request: body, response: Response, wait: Wait = 0) -> Job:
            ticket = await run_in_threadpool(submit, workflow.__name__, kind, request, wait >= AT_ONCE)
            job = await _after(ticket, wait)
            if wait and job.error:
                raise failures.FailureError(job.error)
            response.status_code = 201 if wait and job.state == "succeeded" else 202
            response.headers["Location"] = f"/jobs/{job.id}"
            return job

        name = workflow.__name__ + "_with_files" * (path == WITH_FILES)
        described: dict[str, Any] = {"name": name, "description": workflow.__doc__}
        router.post(path, status_code=202, responses=_STARTED, tags=[tag], **described)(start)

    for name, (noun, example) in RUNS.items():
        model = request_model(getattr(cw, name), f"{noun.title()}Request", example=example)
        add(f"/{noun}s", getattr(cw, name), "run", Annotated[model, Body()], "runs")
    add(WITH_FILES, cw.reconstruct, "run", _form(cw.reconstruct, "Reconstruct With Files"), "runs")
    for kind in get_args(Kind):
        for verb, place in (("load", "datasets"), ("build", "builds")):
            if make := getattr(cw, f"{verb}_{kind}", None):
                add(f"/{place}/{kind}", make, kind, _form(make, f"{verb} {kind}".title()), "datasets")

    @router.get("/jobs", tags=["jobs"], response_model=Page[Job])
    async def list_jobs(paging: Paged) -> Any:
        """The jobs since the server started, the newest first."""
        return paging.of_list(jobs.all())

    @router.get("/jobs/{id}", tags=["jobs"])
    async def get_job(id: str, wait: Wait = 0) -> Job:
        """A job's state and progress, and then its result or error."""
        return await _after(jobs.find(id), wait)

    @router.delete("/jobs/{id}", tags=["jobs"])
    async def cancel_job(id: str, wait: Wait = 10) -> Job:
        """Cancel a job, which then stores nothing. One that is already storing its result succeeds."""
        jobs.cancel(ticket := jobs.find(id))
        return await _after(ticket, wait)

    return router


def _form(workflow: Callable[..., Any], title: str) -> Any:
    return Annotated[
        request_model(workflow, title.replace(" ", ""), uploads=True), Form(media_type="multipart/form-data")
    ]


async def _after(ticket: Ticket, seconds: float) -> Job:
    if seconds:
        await asyncio.wait([asyncio.wrap_future(ticket.finished)], timeout=seconds)
    return ticket.job


def _check_names(kind: Kind, request: Any, given: dict[str, Any]) -> None:
    """Refuse the commonest mistakes now, rather than when the job's turn comes."""
    graph = queries.open_graph()
    if request.name is not None:
        queries.check_name(graph, kind, request.name, replace=request.replace)
    for option in ("interactome", "pathway", "pkn", "experiment"):
        if kind == "run" and isinstance(given.get(option), str):
            queries.find(graph, option, given[option])
