from .gallery import figures as figures
from .gallery import rendered as rendered
from .workflows import figure as figure
from .workflows import figure_document as figure_document
from .workflows import figure_names as figure_names
