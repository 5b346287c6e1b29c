# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Users and groups, which each domain may keep in a directory of its own."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from ..._engine.errors import NotFound, ServiceError, concerning, quoted, unless_refused
from ..._engine.plan import Loss
from ..._engine.planning.survey import Found, dependants
from ..._engine.schema.values import Resource
from ..._engine.store import Filters
from ..api.cloud import OpenStack
from ..api.rest import Listing, rest_kind
from .base import KeystoneKind

_FEW_DOMAINS = 10  # asking each of so many costs less than finding out whether that is needed
_DEFAULT_DOMAIN = {"id": "default", "name": "Default"}


class InDirectory(KeystoneKind):
    """With domain-specific drivers, a listing that names no domain covers only the token's, and does not say so."""

    suggests_names = False

    def list_rows(self, cloud: OpenStack, listing: Listing, filters: Filters) -> list[Resource]:
        rows = super().list_rows(cloud, listing, filters)
        for domain in () if "domain_id" in filters else self._domains_left_out(cloud):
            subject = f"Without `domain` every domain is searched, and {quoted(domain['name'])} could not be"
            # Keystone answers 404 for a domain that no driver serves.
            with concerning(subject), suppress(NotFound):
                rows += super().list_rows(cloud, listing, {**filters, "domain_id": domain["id"]})
        return list({row["id"]: row for row in rows}.values())

    def _domains_left_out(self, cloud: OpenStack) -> list[Resource]:
        token = cloud.client.access(cloud.deadline)
        if not token or token.domain_id:  # a token for a domain sees no other
            return []
        domains = [_DEFAULT_DOMAIN]
        with concerning("Without `domain` every domain is searched"), unless_refused():
            domains = rest_kind(cloud, "identity_domain").candidates(cloud.as_found())
        others = [domain for domain in domains if domain["id"] != token.project_domain_id]
        # For a token of the system, a listing covers every domain without a driver of its own. No sample shows that
        # these are all.
        may_sample = token.project_id and len(others) > _FEW_DOMAINS
        return [] if may_sample and self._spans_domains(cloud, others) else others

    def _spans_domains(self, cloud: OpenStack, others: Sequence[Resource]) -> bool:
        """Whether a listing that names no domain shows a sample from another domain than the token's."""
        key = f"{self.plural} span domains {cloud.client.endpoint(self.service, cloud.deadline)}"
        if cloud.run_cache.get(key):
            return True
        with suppress(ServiceError):  # asking each domain is always right
            for domain in others:
                query = {"domain_id": domain["id"], "limit": 1}
                for sample in cloud.get(self.service, self.collection, query)[self.plural][:1]:
                    found = cloud.get(self.service, self.collection, {"name": sample["name"]})[self.plural]
                    spans = any((row["id"], row["domain_id"]) == (sample["id"], domain["id"]) for row in found)
                    cloud.run_cache.put(key, "yes" if spans else "")
                    return spans
        return False


def losses_with(cloud: OpenStack, kind_name: str, rows: Iterable[Resource]) -> Iterator[Loss]:
    """These users or groups, each with its role assignments, memberships and application credentials."""
    for row in rows:
        yield Loss(kind_name, row["id"], row["name"])
        yield from (one.loss(one.label(cloud)) for one in dependants(cloud, Found(cloud.kinds[kind_name], row)))
        cloud.deadline.restart()
