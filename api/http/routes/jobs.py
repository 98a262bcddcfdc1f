"""The routes that start work, and those that follow and cancel it."""

import asyncio
import os
import re
import secrets
import shutil
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import platformdirs
from fastapi import APIRouter, Body, Form, Query, Response
from fastapi.concurrency import run_in_threadpool

from cellwiring import queries
from cellwiring.api.http import errors
from cellwiring.api.http.jobs import Job, Jobs, Ticket
from cellwiring.api.http.requests import WITH_FILES, request_model, saved, submissions
from cellwiring.api.http.responses import Page, Paged
from cellwiring.api.http.tasks import perform
from cellwiring.api.workflows.commands import Command
from cellwiring.engine.name_lists import names
from cellwiring.engine.options import declared

MAX_WAIT = 600
AT_ONCE = 10
"""Seconds in which even a new worker finds a mistake in a name."""

Wait = Annotated[
    float, Query(ge=0, le=MAX_WAIT, description="Seconds to hold the answer back until the job has ended.")
]

_EXAMPLES: dict[str, dict[str, Any]] = {
    "reconstruct": {"interactome": "human", "pathway": "Wnt", "k": 100, "name": "wnt"},
    "train": {"pkn": "liver", "experiment": "dream", "name": "model"},
    "evaluate": {"runs": ["wnt"], "name": "wnt-judged"},
}
_STARTED: dict[int | str, Any] = {201: {"model": Job, "description": "The job succeeded within `wait`."}}


def routes(jobs: Jobs, scratch: Path) -> APIRouter:
    router = APIRouter()

    def submit(command: Command, request: Any, waits: bool) -> Ticket:
        jobs.check_room()
        given = {name: getattr(request, name) for name in request.model_fields_set}
        if not (waits and jobs.has_idle_worker()):  # else the job itself says so at once
            _check_names(command, given)
        folder = scratch / secrets.token_hex(8)
        tidy = partial(shutil.rmtree, folder, ignore_errors=True)
        try:
            folder.mkdir()
            options = {name: saved(value, folder / name) for name, value in given.items()}
            hidden = re.escape(f"{folder}{os.sep}") + r"\w+."
            return jobs.submit(
                command.name, given.get("name"), partial(perform, command.name, options, hidden), tidy
            )
        except BaseException:
            tidy()
            raise

    def add(path: str, command: Command, body: Any) -> None:
        async def start(request: body, response: Response, wait: Wait = 0) -> Job:
            ticket = await run_in_threadpool(submit, command, request, wait >= AT_ONCE)
            return await _started(ticket, response, wait)

        name = command.name + "_with_files" * path.endswith(WITH_FILES)
        tag = "runs" if command.stores in (None, "run") else "datasets"
        described: dict[str, Any] = {"name": name, "description": command.description, "tags": [tag]}
        router.post(path, status_code=202, responses=_STARTED, **described)(start)

    for command, paths in submissions():
        for path, uploads in paths.items():
            add(path, command, _body(command, path, uploads=uploads))

    @router.post("/example", status_code=202, responses=_STARTED, tags=["datasets"])
    async def load_example(response: Response, wait: Wait = 0) -> Job:
        """Load the illustrative example, rank its paths and train its model, as `cellwiring demo` does."""
        return await _started(jobs.submit("demo", None, partial(perform, "demo", {})), response, wait)

    @router.post("/public-data", status_code=202, responses=_STARTED, tags=["datasets"])
    async def fetch_public_data(response: Response, wait: Wait = 0) -> Job:
        """Download the public data to the server's cache and load them, as `fetch all --load` does."""
        folder = platformdirs.user_cache_path("cellwiring", appauthor=False) / "public-data"
        task = partial(perform, "fetch", {"source": "all", "folder": folder, "load": True})
        return await _started(jobs.submit("fetch", None, task), response, wait)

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


def _body(command: Command, path: str, *, uploads: bool) -> Any:
    if uploads:
        title = f"{command.words}{' with files' * path.endswith(WITH_FILES)}".title().replace(" ", "")
        return Annotated[
            request_model(command.function, title, uploads=True), Form(media_type="multipart/form-data")
        ]
    # The manual fills its form with the example, so that holds no option which has a default.
    example = {
        o.name: [""] if o.types == (list[str],) else "" for o in declared(command.function) if o.required
    }
    title = f"{path.strip('/').removesuffix('s').title()}Request"
    return Annotated[
        request_model(command.function, title, example=_EXAMPLES.get(command.name, example)), Body()
    ]


async def _started(ticket: Ticket, response: Response, wait: float) -> Job:
    job = await _after(ticket, wait)
    if wait and job.error:
        raise errors.FailureError(job.error)
    response.status_code = 201 if wait and job.state == "succeeded" else 202
    response.headers["Location"] = f"/jobs/{job.id}"
    return job


async def _after(ticket: Ticket, seconds: float) -> Job:
    if seconds:
        await asyncio.wait([asyncio.wrap_future(ticket.finished)], timeout=seconds)
    return ticket.job


def _check_names(command: Command, given: dict[str, Any]) -> None:
    """Refuse the commonest mistakes now, rather than when the job's turn comes."""
    graph = queries.open_graph()
    if command.stores and given.get("name") is not None and not given.get("dry_run"):
        queries.check_name(graph, command.stores, given["name"], replace=given.get("replace", False))
    for option in declared(command.function):
        if option.option.names == "experiment" and given.get(option.name):
            queries.find_experiments(graph, given[option.name])
        elif option.option.names in ("interactome", "pathway", "pkn") and given.get(option.name):
            for name in names(given[option.name]) if option.takes_names else [given[option.name]]:
                queries.find(graph, option.option.names, name)
