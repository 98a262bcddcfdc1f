"""A real `cellwiring serve` on a free loopback port."""

import os
import re
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from dataclasses import dataclass

import httpx

from tests.support import COMMAND


@dataclass
class Service:
    process: subprocess.Popen
    url: str
    client: httpx.Client

    def get(self, path, **parameters):
        return ok(self.client.get(path, params=parameters))

    def finish(self, path, **request):
        """Start a job, and return its result."""
        return ok(self.client.post(path, params={"wait": 120}, **request), 201)["result"]

    def until(self, job, condition):
        deadline = time.monotonic() + 60
        while not condition(state := self.get(f"/jobs/{job['id']}")):
            assert time.monotonic() < deadline and state["finished_at"] is None, state
            time.sleep(0.02)
        return state


def ok(response, status=200):
    assert response.status_code == status, response.text
    return response.json()


def refused(response, status, code):
    """The message of an error, which must have the one shape."""
    (error,) = ok(response, status).values()
    assert error == {"status": status, "code": code, "message": error["message"]}
    return error["message"]


@contextmanager
def served(*arguments, **environment):
    line = [*COMMAND, "serve", "--port", "0", *map(str, arguments)]
    with subprocess.Popen(line, stderr=subprocess.PIPE, text=True, env=os.environ | environment) as process:
        relay = threading.Thread(target=lambda: sys.stderr.writelines(process.stderr))
        try:
            url = next(found[0] for text in process.stderr if (found := re.search(r"http://[^\s,]+", text)))
            relay.start()
            with httpx.Client(base_url=url, timeout=130, trust_env=False) as client:
                yield Service(process, url, client)
        finally:
            process.terminate()
            process.wait(60)
            if relay.ident:
                relay.join(60)
