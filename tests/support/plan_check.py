"""Holds a check-mode result against what a real run then did: the writes that it sent, and the cloud afterwards."""

import json
import re
from collections import defaultdict
from dataclasses import dataclass
from urllib.parse import unquote

from ansible_collections.plumbline.cloud.plugins.module_utils._openstack.provider import OPENSTACK

from tests.lab.services.neutron_east import NeutronEast

from .apis import APIS
from .faults import Request

ANYTHING = "*"
# Leases, a topology's records of what it made, and the journal of a replacement.
_NOTICE = re.compile(r"/v2\.0/security-groups/([^/]+)/tags/plumbline\.(lease|made|kept|roster)\.")


def _of_all_apis(table):
    return {key: value for api in APIS.values() for key, value in getattr(api, table).items()}


_REACH, _SPREAD, _STORED_AS, _RESENT = map(_of_all_apis, ("reach", "spread", "stored_as", "resent"))
_DERIVED = _of_all_apis("derived") | {ANYTHING: "updated updated_at revision_number operating_status links"}
_ALWAYS_THERE = ("quota", "server_metadata")  # creating or deleting one only changes a resource that stays


@dataclass(frozen=True)
class Evidence:
    changes: list  # as check mode showed them
    before: dict
    after: dict
    writes: list[tuple[Request, object]]  # each with the JSON of its answer


class Witness:
    """Runs tasks through the proxy, and gathers the evidence of what they did."""

    def __init__(self, modules, proxy, reader):
        self.modules, self.proxy, self.reader = modules.through(proxy), proxy, reader
        self._writes = []
        proxy.add(self._record, write=True)

    def _record(self, request, forward):
        response = forward(request)
        self._writes.append((request, json.loads(bytes(response.body)) if response.is_json else None))
        return response

    def state(self):
        """Only the services that some task has called are read, as no other can have changed."""
        called = {request.service for request in self.proxy.requests if not request.is_login}
        called.discard(NeutronEast.name)  # no task builds there, so a write to it concerns no resource of the plan
        # An upload or a new secret takes its lease in Neutron, which the check-mode run before it has not called.
        return self.reader.read(called | ({"neutron"} if called & {"glance", "barbican"} else set()))

    def observe(self, module_name, /, **options):
        """The results of check mode and of the real run, and the evidence."""
        self._writes.clear()
        plan = self.modules.check(module_name, **options)
        assert self._writes == []
        before = self.state()
        result = self.modules.run(module_name, **options)
        return plan, result, Evidence(plan["changes"], before, self.state(), list(self._writes))

    def run(self, module_name, /, **options):
        """Like `observe`, for a run that must do all that check mode showed and nothing else."""
        plan, result, evidence = self.observe(module_name, **options)
        found = departures(evidence)
        assert not found, "\n".join(found)
        return plan, result, evidence


def departures(evidence):
    """One line for each thing that the run did and the plan did not show, or that the plan showed and it did not do."""
    return sorted(set(_Comparison(evidence).departures()))


def differing(kind, old, new):
    """The attributes in which two readings of a resource differ, but for those that the cloud derives."""
    derived = f"{_DERIVED[ANYTHING]} {_DERIVED.get(kind, '')}".split()
    return {name for name in {*old, *new}.difference(derived) if _settled(name, old) != _settled(name, new)}


def _settled(name, row):
    value = row.get(name)
    if name == "tags" and value is not None:
        return sorted(tag for tag in value if not re.match(r"plumbline\.(lease|made|kept|roster)\.", tag))
    return sorted(value, key=str) if name in ("security_groups", "hosts") and isinstance(value, list) else value


def _words(change, field_name):
    kind, reach = change["kind"], _REACH.get(change["kind"], {}).get(field_name, "").split()
    if (field := OPENSTACK.kinds[kind].field.get(field_name)) is None:
        return set(reach)
    if (prefix := _SPREAD.get((kind, field_name))) is not None:
        keys = [key for side in change["fields"].get(field_name, {}).values() for key in side or ()]
        reach += [(prefix + key.replace("_", "-")).lower() if prefix else key for key in keys]
    return {field.name, field.api_name, *reach}


class _Comparison:
    def __init__(self, evidence):
        self._evidence = evidence
        before, after = evidence.before, evidence.after
        self._rows = before | after
        self._appeared, self._vanished = after.keys() - before.keys(), before.keys() - after.keys()
        self._changed = {key: differing(key.kind, before[key], after[key]) for key in before.keys() & after.keys()}
        self._changed |= {key: {ANYTHING} for key in self._appeared | self._vanished}
        self._texts = {key: json.dumps([before.get(key), after.get(key)]) for key in self._rows}
        self._permitted = defaultdict(set)  # for each resource, the attributes and request words that the plan covers
        self._unclaimed = set(self._appeared)

    def departures(self):
        for change in self._evidence.changes:
            yield from (f"{change['kind']} {change['name']}: {problem}" for problem in self._follow(change))
        for key, attributes in self._changed.items():
            if unplanned := self._unplanned(key, attributes):
                how = "appeared" if key in self._appeared else "vanished" if key in self._vanished else "changed"
                yield f"{key.kind} {key.id} {how} unplanned" + (f": {unplanned}" if how == "changed" else "")
        transient = set()
        for request, answer in self._evidence.writes:
            if problem := self._judge(request, answer, transient):
                yield f"{request.method} {request.path} {problem}"

    def _unplanned(self, key, words):
        return "" if ANYTHING in self._permitted[key] else ", ".join(sorted(words - self._permitted[key]))

    # The plan against the cloud.

    def _follow(self, change):
        """Permit what the change covers, and tell of any part of it that did not happen."""
        action, kind = change["action"], _STORED_AS.get(change["kind"], change["kind"])
        old = [key for key in self._evidence.before if key.kind == kind and self._is_meant(key, change)]
        containers = (key for key in self._rows if key.kind == "object_container")
        effects = " ".join(change.get("side_effects", ()))
        self._permit([key for key in containers if f"container '{key.id}'" in effects], {ANYTHING})
        for loss in change.get("losses", ()):
            lost = [key for key in self._vanished if key.id == loss["id"]]
            self._permit(lost, {ANYTHING})
            if not lost and loss["kind"] not in _ALWAYS_THERE:
                yield f"{loss['kind']} {loss['id']} was to be lost, and was not"
        if action == "update" or change["kind"] in _ALWAYS_THERE:
            self._permit(old, {"DELETE"} if action == "delete" else ())
            for name in change["fields"]:
                reached = self._permit(old, _words(change, name))
                if not any(self._shows(key, words) for key, words in reached) and action == "update":
                    yield f"{name} was to change, and did not"
            if not any(self._changed[key] for key in self._rows if self._permitted[key]):
                yield "nothing changed"
            return
        is_renewed = action == "replace" and any(self._changed[key] for key in old if key not in self._vanished)
        subjects = list(old)
        if action in ("delete", "replace") and not is_renewed and not self._vanished.intersection(old):
            yield "it was to go, and did not"
        if action in ("create", "replace") and not is_renewed:
            new = [key for key in self._unclaimed if key.kind == kind]
            new.sort(key=lambda key: self._rows[key].get("name") != change["name"])
            self._unclaimed.difference_update(new[:1])
            subjects += new[:1]
            if not new:
                yield "it was to be built, and was not"
        self._permit(subjects, {ANYTHING}.union(*(_words(change, name) for name in _REACH.get(change["kind"], ()))))

    def _is_meant(self, key, change):
        if change["kind"] == "server_metadata":
            return self._rows[key]["name"] == change["name"]
        return sorted(key.id.split("/")) == sorted(str(change["id"]).split("/")) or (
            key.kind == "role_assignment" and change["id"] is not None
        )

    def _shows(self, key, words):
        return self._changed[key] if ANYTHING in words else self._changed[key] & words

    def _permit(self, subjects, words):
        """Returns each resource that the words reach, with the words that concern it."""
        reached = []
        for subject in subjects:
            for word in words:
                kind, dot, attribute = word.partition(".")
                is_elsewhere = dot and kind in OPENSTACK.kinds
                keys = self._related(subject, kind) if is_elsewhere else [subject]
                if is_elsewhere and attribute == "+":
                    keys, attribute = self._appeared.intersection(keys), ANYTHING
                reached += [(key, {attribute if is_elsewhere else word}) for key in keys]
        for key, permitted in reached:
            self._permitted[key] |= permitted
        return reached

    def _related(self, subject, kind):
        if kind == "floating_ip":  # it names only the port of its holder
            return [key for port in self._related(subject, "port") for key in self._naming(port, kind)]
        if subject.kind == "object":  # its segments
            segments = f"{subject.id.partition('/')[0]}_plumbline_segments/"
            return [key for key in self._rows if key.kind == kind and key.id.startswith(segments)]
        return self._naming(subject, kind)

    def _naming(self, subject, kind):
        """The resources of a kind that name the subject or that it names, or that have been written below its path."""
        paths = [unquote(request.path) for request, answer in self._evidence.writes if subject.id in request.path]
        return [
            key
            for key in self._rows
            if key.kind == kind
            and (
                subject.id in self._texts[key]
                or key.id in self._texts[subject]
                or any(key.id in path for path in paths)
            )
        ]

    # The plan against the requests.

    def _judge(self, request, answer, transient):
        """Why the write is outside the plan, if it is. `transient` gathers what the run both made and deleted."""
        path = unquote(request.path)
        if notice := _NOTICE.match(path):
            group = next((row for key, row in self._rows.items() if key.id == notice[1]), {"name": "default"})
            return "" if group["name"] == "default" else "puts a notice on another group than the default one"
        if any(one in path for one in transient):
            return ""
        if "bulk-delete" in request.query:  # the proxy keeps no such body, but the cloud shows which objects went
            return "" if any(key.kind == "object" for key in self._vanished) else "deletes nothing of the plan"
        own = [key for key in self._rows if key.service == request.service]
        made = _ids_in(answer) if request.method == "POST" else set()
        if any(key.id in made for key in own if key in self._appeared or ANYTHING in self._permitted[key]):
            # Neutron gives a new group default rules, which an exact list then removes.
            born_with = set(re.findall(r'"id": "([0-9a-f-]{36})"', json.dumps(answer)))
            transient |= born_with - {key.id for key in self._rows}
            return ""  # the comparison with the cloud has judged what it made
        named = [key for key in own if (f"/{key.id}/" in f"{path}/" and key.kind != "quota") or _is_quota(key, path)]
        target = max(named, key=lambda key: (path.rindex(key.id) + len(key.id), len(key.id)), default=None)
        if target is None:
            effects = " ".join(text for change in self._evidence.changes for text in change.get("side_effects", ()))
            transient |= made if "trial copy" in effects else set()
            return "" if made and made <= transient else "concerns no resource of the plan"
        old = self._evidence.before.get(target, {})
        sent = _sent(request, path[path.rindex(target.id) + len(target.id) :])
        words = {name for name in sent if name not in _RESENT.get(target.kind, ()) or sent[name] != old.get(name)}
        unplanned = self._unplanned(target, words or {request.method})
        return unplanned and f"writes what the plan does not show: {unplanned}"


def _is_quota(key, path):
    return key.kind == "quota" and "quota" in path and key.id in path


def _ids_in(answer):
    """The ids of the resources in the answer to a creation, which may come in an envelope or as a list."""
    if isinstance(answer, dict) and (url := answer.get("secret_ref") or answer.get("container_ref")):  # Barbican's
        return {url.rpartition("/")[2]}
    parts = [answer, *answer.values()] if isinstance(answer, dict) else []
    rows = [row for part in parts for row in (part if isinstance(part, list) else [part]) if isinstance(row, dict)]
    known = (row for row in rows if row.keys() & {"id", "uuid", "fingerprint"})
    return {str(row.get("id") or row.get("uuid") or row["name"]) for row in known}


def _sent(request, below):
    """What a write sets, by name. `below` is the rest of its path after the resource's id."""
    part, body = below.strip("/").partition("/")[0], request.json
    if part == "action":
        return dict.fromkeys(body)
    if part:
        return {part: None}
    if request.service == "swift":
        headers = {name.replace("x-remove-", "x-"): value for name, value in request.headers.items()}
        return {name: value for name, value in headers.items() if name.startswith("x-container-")} or {"content": None}
    if isinstance(body, list):  # a JSON patch
        return {one["path"].split("/")[1].replace("~1", "/").replace("~0", "~"): one.get("value") for one in body}
    is_wrapped = body and len(body) == 1 and isinstance(next(iter(body.values())), dict)
    return next(iter(body.values())) if is_wrapped else body or {}
