"""The commands of PathLinker and LocPL: their arguments in, their files out, and no database."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
