"""Physical interactions, and which of their proteins stand for the species of a PKN."""

from collections.abc import Mapping, Set
from dataclasses import dataclass

from cellwiring import engine
from cellwiring.engine.data.logic_network import LogicNetwork
from cellwiring.engine.errors import InputError, listing


@dataclass(frozen=True, eq=False)
class Physical:
    """A PIN or an interactome, with the proteins that stand for species."""

    network: "engine.Interactome"
    proteins: Mapping[str, Set[str]]
    localization: "engine.Localization | None" = None
    dataset: str | None = None
    """The id of the network, which its mechanisms record."""

    def of_species(self, pkn: LogicNetwork) -> dict[str, set[str]]:
        """The network's proteins for each species, mapped in any letter case, or else named as it is."""
        known = set(self.network.proteins)
        folded: dict[str, set[str]] = {}
        for name, proteins in self.proteins.items():
            folded.setdefault(name.casefold(), set()).update(proteins)
        found = {
            name: known.intersection(self.proteins.get(name) or folded.get(name.casefold(), {name}))
            for name in pkn.species
        }
        if not any(found.values()):
            raise InputError(
                f"No species of the PKN ({listing(pkn.species, 3)}) maps to a protein of the interactions "
                f"({listing(self.network.proteins, 3)}). Write a table with the header species,protein, "
                "and load that map with `cellwiring load identifiers FILE`."
            )
        return found
