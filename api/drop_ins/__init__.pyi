from .workflows import locpl as locpl
from .workflows import pathlinker as pathlinker
