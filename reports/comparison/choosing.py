"""The part of a comparison that a user names."""

from typing import Any

from knightboard.experiments.analysis.cells import Group
from knightboard.problems.kinds import KINDS, kind_named
from knightboard.support.errors import InputError
from knightboard.support.values import brief


def choose_group(groups: list[Group], kind: Any, instance: Any = None) -> Group:
    """The group with this name, or the only one of this kind. `instance` narrows it to one."""
    if not groups:
        raise InputError("the comparison has no runs")
    if not isinstance(kind, str | None):
        raise InputError(f'kind is text, as "queens", not {brief(kind)}')
    every = list(dict.fromkeys([*groups, *(x.whole for x in groups)]))
    names = ", ".join(repr(x.name) for x in every)
    word = None if kind is None else kind.strip().lower()
    found = [x for x in every if x.name.lower() == word]
    if not found and (word is None or word in KINDS):
        found = [
            x for x in groups if word is None or kind_named(word).holds(x.instances[0].problem)
        ]
    if not found:
        raise InputError(f"the comparison has no kind {brief(kind)}; choose from {names}")
    if instance is not None:
        wholes = dict.fromkeys(x.whole for x in found)
        found = [only(x, instance) for x in wholes if any(y.name == instance for y in x.instances)]
        if not found:
            example = next(iter(wholes)).instances[0].name
            raise InputError(f"there is no instance {brief(instance)}; one is called {example!r}")
    if len({x.whole for x in found}) > 1:
        raise InputError(f"say which part is meant, with kind= one of {names}")
    return found[0]


def only(group: Group, name: str) -> Group:
    return Group(name, [x for x in group.instances if x.name == name], group.sorts)
