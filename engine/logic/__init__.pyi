from .physical import Physical as Physical
