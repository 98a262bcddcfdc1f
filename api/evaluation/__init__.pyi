from .evaluation_run import EvaluationRun as EvaluationRun
from .workflows import compare as compare
from .workflows import evaluate as evaluate
