from .render import figures as figures
from .render import rendered as rendered
