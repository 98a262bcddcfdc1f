from .problem import Problem as Problem
from .support import Physical as Physical
