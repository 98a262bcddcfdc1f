from .gene_lists import Genes as Genes
from .inputs import Gathering as Gathering
from .inputs import check_inputs as check_inputs
from .inputs import input_options as input_options
