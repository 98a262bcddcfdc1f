import typing

from .compat.cnorfeeder import cnorfeeder_paper as cnorfeeder_paper
from .compat.pathlinker_locpl import locpl as locpl
from .compat.pathlinker_locpl import pathlinker as pathlinker
from .errors import CellwiringError as CellwiringError
from .errors import DatabaseError as DatabaseError
from .errors import InputError as InputError
from .errors import NameInUseError as NameInUseError
from .errors import NoRouteError as NoRouteError
from .errors import NotFoundError as NotFoundError
from .http.serve import serve as serve
from .output.exports.py2neo import from_py2neo as from_py2neo
from .output.exports.py2neo import to_py2neo as to_py2neo
from .results.cookbook import named_queries as named_queries
from .results.document import Document as Document
from .results.evaluation import EvaluationRun as EvaluationRun
from .results.reconstruction import ReconstructionRun as ReconstructionRun
from .results.stability import StabilityRun as StabilityRun
from .results.stored import Dataset as Dataset
from .results.stored import Loaded as Loaded
from .results.stored import Run as Run
from .results.subgraph import Subgraph as Subgraph
from .results.training import TrainingRun as TrainingRun
from .workflows.build.interactome import build_interactome as build_interactome
from .workflows.build.pkn import build_pkn as build_pkn
from .workflows.catalogue import delete as delete
from .workflows.catalogue import list_stored as list_stored
from .workflows.catalogue import query as query
from .workflows.catalogue import run as run
from .workflows.catalogue import skipped as skipped
from .workflows.database import db_backup as db_backup
from .workflows.database import db_restore as db_restore
from .workflows.database import db_start as db_start
from .workflows.database import db_status as db_status
from .workflows.database import db_stop as db_stop
from .workflows.demo import demo as demo
from .workflows.extract import extract as extract
from .workflows.fetch import fetch as fetch
from .workflows.output import export as export
from .workflows.output import figure as figure
from .workflows.output import report as report
from .workflows.runs.evaluation import compare as compare

# Each kind of dataset and of run gives its own functions: `load_pkn`, `reconstruct`, `batch_train` and so on.
def __getattr__(name: str) -> typing.Any: ...
