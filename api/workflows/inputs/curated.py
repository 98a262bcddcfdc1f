"""The loaded pathways that may inform a run, or serve as its baseline: any but the one that is sought."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from itertools import compress
from typing import Annotated

from cellwiring import engine, queries
from cellwiring.engine.name_lists import names
from cellwiring.engine.options import Names, Option, Options

NONE = "none"


@dataclass(frozen=True, kw_only=True)
class CuratedNames(Options):
    curated: Annotated[
        Names | None,
        Option(
            f"Loaded pathways whose members are likelier in this one, or {NONE}. By default, all others.",
            advanced=True,
        ),
    ] = None


def other_pathways(
    matcher: "queries.Matcher", own: str | None, ends: Collection[str], chosen: Names | None = None
) -> tuple[list["queries.Entry"], "engine.Curated | None"]:
    """Their entries, and their members in the network's ids.

    A pathway with much the same `ends` is the sought one under another name. One with no ends is a gold
    standard, and one with nothing but ends says nothing of a pathway's middle.
    """
    graph, made_up = matcher.graph, matcher.network.properties.get("illustrative")
    if chosen is None:
        found = [e for e in queries.entries(graph, "pathway") if e.properties.get("illustrative") == made_up]
    else:
        found = [queries.find(graph, "pathway", name) for name in names(chosen) if name != NONE]
    if not (found := [entry for entry in found if entry.name != own]):
        return [], None
    quiet = replace(matcher, notices=[])  # most pathways lack something, which is of no concern here
    members, roles = (
        quiet.in_own_ids(found[0], engine.Curated.of(lists))
        for lists in queries.extract_members(graph, found)
    )
    own_ends, shared = roles.holds.sum(axis=1), roles.among(sorted(set(ends))).sum(axis=1)
    kept = 2 * shared < own_ends + len(set(ends)) - shared
    if chosen is None:
        kept &= (own_ends > 0) & (members.holds.sum(axis=1) > own_ends)
    return list(compress(found, kept)), replace(members, holds=members.holds[kept]) if kept.any() else None
