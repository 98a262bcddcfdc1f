from .gallery import figures as figures
from .gallery import rendered as rendered
