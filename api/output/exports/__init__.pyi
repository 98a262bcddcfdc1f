from .bnet import as_bnet as as_bnet
from .cx2 import as_cx2 as as_cx2
from .graphml import as_graphml as as_graphml
from .sbml import as_sbml as as_sbml
from .sif import as_sif as as_sif
from .tables import as_midas as as_midas
from .tables import as_spras as as_spras
