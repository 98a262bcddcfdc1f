"""All Cypher: schema, storing, extraction and write-back. Connecting, and the private server."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
