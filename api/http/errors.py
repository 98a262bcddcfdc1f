"""The one shape of every error."""

import json
from collections.abc import Mapping
from http import HTTPStatus

from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException
from starlette.responses import Response

from cellwiring.engine import errors
from cellwiring.queries.database.read_only import NotAReadError, TooSlowError
from cellwiring.queries.database.seals import DamagedRunError

_KNOWN: dict[type[Exception], tuple[int, str]] = {
    NotAReadError: (403, "not_a_read"),
    TooSlowError: (408, "too_slow"),
    errors.NotFoundError: (404, "not_found"),
    errors.NameInUseError: (409, "name_in_use"),
    DamagedRunError: (409, "damaged"),
    errors.NoRouteError: (422, "no_route"),
    errors.DatabaseError: (503, "database"),
    errors.CellwiringError: (422, "invalid_input"),
    UnicodeError: (422, "invalid_input"),
}
EXPECTED = (*_KNOWN, HTTPException, RecursionError, RequestValidationError)
_CODES = {413: "too_large", 422: "invalid_input", 429: "busy"}


class Failure(BaseModel):
    status: int = Field(examples=[404])
    code: str = Field(examples=["not_found"])
    message: str = Field(examples=["No run is named 'wtn'. Did you mean wnt?"])


class Failed(BaseModel):
    error: Failure


class FailureError(Exception):
    """Carries a failure that another process described."""

    def __init__(self, failure: Failure) -> None:
        self.failure = failure


def described(error: BaseException) -> Failure:
    match error:
        case FailureError():
            return error.failure
        case HTTPException(status_code=status):
            code = _CODES.get(status, HTTPStatus(status).name.lower())
            return Failure(status=status, code=code, message=error.detail)
        case RecursionError():
            return Failure(status=422, code="invalid_input", message="A value is nested too deeply.")
        case RequestValidationError():
            faults = (f"{'.'.join(map(str, e['loc'][1:] or e['loc']))}: {e['msg']}." for e in error.errors())
            return Failure(status=422, code="invalid_input", message=errors.listing(faults, 5))
    for kind, (status, code) in _KNOWN.items():
        if isinstance(error, kind):
            message = str(error).encode(errors="backslashreplace").decode()  # a file can hold any text
            return Failure(status=status, code=code, message=message)
    return Failure(status=500, code="internal", message="The server failed. Its log has the cause.")


def response(error: BaseException) -> Response:
    failure = described(error)
    headers: Mapping[str, str] | None = error.headers if isinstance(error, HTTPException) else None
    # Escaped to ASCII, as a message can quote text that is not valid Unicode.
    return Response(json.dumps({"error": failure.model_dump()}), failure.status, headers, "application/json")
