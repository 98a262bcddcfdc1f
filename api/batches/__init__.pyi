from .stability_run import StabilityRun as StabilityRun
from .workflows import batch_reconstruct as batch_reconstruct
from .workflows import batch_train as batch_train
