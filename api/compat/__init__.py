"""Other tools' commands and figures."""
