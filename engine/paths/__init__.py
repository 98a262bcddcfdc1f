"""Ranked receptor-to-regulator paths: PathLinker and LocPL."""
