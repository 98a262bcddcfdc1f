from .gathering import Gathering as Gathering
from .gathering import check_inputs as check_inputs
from .gathering import input_options as input_options
from .gene_lists import Genes as Genes
