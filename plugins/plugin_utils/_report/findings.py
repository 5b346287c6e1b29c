# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Joins the plans that tasks return into one report, with each resource in it once."""

from __future__ import annotations

import json
from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Mapping
from dataclasses import replace
from typing import Any

from .model import (
    ACTIONS,
    RISKS,
    Difference,
    Error,
    Report,
    Resource,
    Target,
    Unchecked,
    Unmanaged,
    identity,
    worst_risk,
)


class MalformedPlanError(ValueError):
    """A result does not have the shape that this collection's modules return."""


class Findings:
    """Dictionaries serve as ordered sets here, so that what several hosts report counts once."""

    def __init__(self) -> None:
        self._resources: dict[Hashable, Resource] = {}
        self._references: dict[tuple[Resource, str, str], None] = {}
        self._declared: set[Resource] = set()
        self._unmanaged: dict[Unmanaged, None] = {}
        self._unchecked: dict[Unchecked, None] = {}
        self._errors: dict[Error, None] = {}

    @property
    def has_errors(self) -> bool:
        return bool(self._errors)

    def add_error(self, error: Error) -> None:
        self._errors[error] = None

    def add_unchecked(self, unchecked: Unchecked) -> None:
        self._unchecked[unchecked] = None

    def add_plan(self, result: Mapping[str, Any]) -> None:
        """Take `changes`, `undeclared`, `graph`, `unmanaged` and `unchecked` from a module's result."""
        changes, undeclared, graph, unmanaged, unchecked = (
            [{"target": result.get("target"), **entry} for entry in _entries(result, key)]
            for key in ("changes", "undeclared", "graph", "unmanaged", "unchecked")
        )
        differing = [
            *(Resource(*_naming(entry), change=_difference(entry), target=_target(entry)) for entry in changes),
            *(Resource(*_naming(entry), undeclared=_difference(entry), target=_target(entry)) for entry in undeclared),
        ]
        self._add_resources(graph, differing)
        self._unmanaged.update(dict.fromkeys(Unmanaged(*_naming(entry), target=_target(entry)) for entry in unmanaged))
        for entry in unchecked:
            kind, name = _naming(entry)[:2]
            field = None if entry.get("field") is None else str(entry["field"])
            self.add_unchecked(Unchecked(kind, name, field, str(entry.get("reason") or ""), target=_target(entry)))

    def report(self, name: str, *, unmanaged_is_drift: bool = False, undeclared_is_drift: bool = True) -> Report:
        self._resolve_references()
        # One topology calls stray or unmanaged what another task of the run declares.
        copies = {
            each: replace(each, undeclared=None if each.is_stray and each in self._declared else each.undeclared)
            for each in self._resources.values()
        }
        resources = list(copies.values())
        known = {identity(resource) for resource in resources if resource.id and not resource.is_stray}
        unmanaged = [each for each in self._unmanaged if identity(each) not in known]
        unchecked = list(self._unchecked)

        forbidden = set(map(identity, unmanaged)) if unmanaged_is_drift else set()
        for resource in resources:
            resource.depends_on = [copies[parent] for parent in resource.depends_on]
            if resource.undeclared and not undeclared_is_drift and identity(resource) not in forbidden:
                resource.undeclared = replace(resource.undeclared, is_drift=False)

        targets = {each.target for findings in (resources, unmanaged, unchecked) for each in findings}
        if len(targets - {()}) == 1:  # naming it on each finding would tell nothing apart
            for resource in resources:
                resource.target = ()
            unmanaged = [replace(each, target=()) for each in unmanaged]
            unchecked = [replace(each, target=()) for each in unchecked]
        errors = list(self._errors)
        return Report(name, resources, unmanaged, unchecked, errors, unmanaged_is_drift, undeclared_is_drift)

    def _add_resources(self, graph: list[dict[str, Any]], differing: list[Resource]) -> None:
        unpaired: dict[Hashable, deque[Resource]] = defaultdict(deque)
        for resource in differing:
            unpaired[resource.kind, resource.name, resource.id, resource.target].append(resource)
        strays = {identity(resource) for resource in differing if resource.is_stray}

        twins: Counter[Hashable] = Counter()
        declared = []
        for entry in graph:
            naming, target = _naming(entry), _target(entry)
            references = tuple(_naming(reference)[:2] for reference in _entries(entry, "refers_to"))
            waiting = unpaired[(*naming, target)]
            resource = waiting.popleft() if waiting else Resource(*naming, target=target)
            declared.append(self._merge(resource, references, twins))
            self._references.update(dict.fromkeys((declared[-1], kind, name) for kind, name in references))
        self._declared.update(resource for resource in declared if identity(resource) not in strays)
        for waiting in unpaired.values():
            for resource in waiting:
                self._merge(resource, (), twins)

        for resource, entry in zip(declared, graph, strict=True):
            indexes = entry.get("depends_on") or []
            if not isinstance(indexes, list) or not all(isinstance(i, int) and 0 <= i < len(graph) for i in indexes):
                raise MalformedPlanError("'depends_on' must be a list of indexes into 'graph'")
            resource.depends_on.extend(declared[index] for index in indexes)

    def _merge(self, resource: Resource, references: Hashable, twins: Counter[Hashable]) -> Resource:
        key: Hashable = identity(resource)
        if not resource.id:
            # What does not exist yet is known only by its description, which twins in one result can share.
            fields = json.dumps([each.fields for each in resource.differences], sort_keys=True)
            description = (key, references, fields)
            twins[description] += 1
            key = (description, twins[description])
        known = self._resources.setdefault(key, resource)
        if known is not resource:
            known.change = _combined(known.change, resource.change)
            known.undeclared = _combined(known.undeclared, resource.undeclared)
        return known

    def _resolve_references(self) -> None:
        named: dict[Hashable, list[Resource]] = defaultdict(list)
        for resource in self._resources.values():
            for name in {resource.name, resource.id} - {"", None}:
                named[resource.target, resource.kind, name].append(resource)
        for resource, kind, name in self._references:
            if len(matches := named[resource.target, kind, name]) == 1:  # no line is better than a guessed one
                resource.depends_on.append(matches[0])
        for resource in self._resources.values():
            resource.depends_on = [each for each in dict.fromkeys(resource.depends_on) if each is not resource]


def _entries(holder: Mapping[str, Any], key: str) -> list[dict[str, Any]]:
    """Return a list of mappings as plain JSON values, without Ansible's tags and with NaN as text."""
    entries = json.loads(json.dumps(holder.get(key), default=str), parse_constant=str)
    if entries is None:
        return []
    if not isinstance(entries, list) or not all(isinstance(entry, dict) and "kind" in entry for entry in entries):
        raise MalformedPlanError(f"'{key}' must be a list of mappings that each have a 'kind'")
    return entries


def _naming(entry: Mapping[str, Any]) -> tuple[str, str, str | None]:
    name, identifier = entry.get("name"), entry.get("id")
    return str(entry["kind"]), "" if name is None else str(name), None if identifier is None else str(identifier)


def _target(entry: Mapping[str, Any]) -> Target:
    target = entry["target"]
    if not isinstance(target, Mapping):
        return ()
    return tuple(sorted((str(key), str(value)) for key, value in target.items() if value))


def _difference(entry: Mapping[str, Any]) -> Difference:
    if entry.get("action") not in ACTIONS:
        raise MalformedPlanError(f"the 'action' of a change must be one of {', '.join(ACTIONS)}")
    fields = entry.get("fields") or {}
    if not isinstance(fields, dict) or not all(isinstance(sides, dict) for sides in fields.values()):
        raise MalformedPlanError("the 'fields' of a change must map each name to 'before' and 'after'")
    risk = entry.get("risk") if entry.get("risk") in RISKS else None  # a later release may know more risks
    advice = str(entry.get("advice") or "")
    return Difference(entry["action"], fields, _texts(entry, "summary"), risk, advice, _texts(entry, "blockers"))


def _texts(entry: Mapping[str, Any], key: str) -> tuple[str, ...]:
    texts = entry.get(key) or []
    if not isinstance(texts, list) or not all(isinstance(text, str) for text in texts):
        raise MalformedPlanError(f"the '{key}' of a change must be a list of sentences")
    return tuple(texts)


def _combined(first: Difference | None, second: Difference | None) -> Difference | None:
    if first is None or second is None:
        return first or second
    return Difference(
        max(first.action, second.action, key=ACTIONS.index),
        first.fields | second.fields,
        tuple(dict.fromkeys(first.summary + second.summary)),
        worst_risk((first, second)),
        first.advice if second.advice in first.advice else f"{first.advice} {second.advice}".strip(),
        tuple(dict.fromkeys(first.blockers + second.blockers)),
    )
