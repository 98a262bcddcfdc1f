from .comppi import read_comppi_interactions as read_comppi_interactions
from .interactome import read_interactome as read_interactome
from .localization import read_localization as read_localization
from .midas import read_midas as read_midas
from .pathway import read_pathway as read_pathway
from .protein_list import read_protein_list as read_protein_list
from .reading import Reading as Reading
from .sif import read_sif as read_sif
