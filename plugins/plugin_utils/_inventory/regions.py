# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Private. Finds the regions that have servers to list, and reads them side by side."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

from ...module_utils._engine.errors import Failure, quoted
from ...module_utils._engine.run_cache import RunCache
from ...module_utils._engine.schema.values import Values
from ...module_utils._openstack.api.config import describe_target, list_regions
from ...module_utils._openstack.compute.service import NOVA
from ...module_utils._openstack.provider import connect
from .servers import Selection, read_servers

T = TypeVar("T")

_AT_ONCE = 8


class _Barren(NamedTuple):
    """Why there are no servers to list."""

    reason: str
    may_be_a_slip: bool = False


@dataclass
class Reading:
    """One reading of some clouds. What goes wrong in one region is noted, and does not stop the others."""

    selection: Selection
    cache: RunCache
    problems: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def configured(self, clouds: Sequence[str], file: str | None) -> list[Values]:
        """Connection options for each region in the clouds' settings."""
        entries: list[Values] = [{"cloud": name} for name in dict.fromkeys(clouds)]
        listed = self._each(entries, lambda one: list_regions(one["cloud"], file, self.cache, self.selection.timeout))
        return [region for entry, regions in listed for region in regions]

    def target(self, region: Values) -> dict[str, Any] | None:
        try:
            return describe_target(region, self.cache, self.selection.timeout)
        except Failure:  # reading the region reports it
            return None

    def servers(self, configured: list[Values], *, are_named: bool) -> list[dict[str, Any]]:
        """In a stable order. Installers write entries for other uses too, so only a named cloud must have servers."""
        found = list(self._each(configured, self._with_nova))
        regions = [region for entry, outcome in found if isinstance(outcome, list) for region in outcome]
        for entry, outcome in found:
            if isinstance(outcome, _Barren):
                has_others = any(region["cloud"] == entry["cloud"] for region in regions)
                if not regions or (are_named and (outcome.may_be_a_slip or not has_others)):
                    self.problems.append(f"Cannot read {_title(entry)}: {outcome.reason}")
                elif outcome.may_be_a_slip:
                    self.warnings.append(f"Passing over {_title(entry)}: {outcome.reason}")
        read = self._each(regions, lambda region: read_servers(region, self.selection, self.cache))
        return [one for region, servers in read for one in sorted(servers, key=lambda one: (one["name"], one["id"]))]

    def _with_nova(self, entry: Values) -> list[Values] | _Barren:
        """The regions that an entry stands for. One that names none stands for all of the catalog's."""
        with connect(entry, self.selection.timeout, self.cache) as cloud:
            endpoints, region = cloud.client.endpoints(cloud.deadline), cloud.region.get_region_name(NOVA.type)
            everywhere, with_nova = endpoints.regions(), endpoints.regions(NOVA.type)
            if not cloud.token_project:
                return _Barren("its credentials are not scoped to a project. Add `project_name` or `project_id`.")
            if endpoints.is_switched_off(NOVA.type):
                return _Barren("its settings have `has_compute: false`.")
            if not everywhere or cloud.region.get_endpoint(NOVA.type):  # the catalog has no say
                return [entry]
            if region and region not in everywhere:
                return _Barren(f"the catalog has no such region, only {', '.join(everywhere)}.", may_be_a_slip=True)
            if not with_nova or (region and region not in with_nova):
                return _Barren(f"the catalog lists no {NOVA} there.")
            return [entry] if region or len(everywhere) == 1 else [entry | {"region_name": one} for one in with_nova]

    def _each(self, regions: list[Values], work: Callable[[Values], T]) -> Iterator[tuple[Values, T]]:
        with ThreadPoolExecutor(_AT_ONCE) as pool:
            outcomes = [pool.submit(work, region) for region in regions]
        for region, outcome in zip(regions, outcomes, strict=True):
            try:
                yield region, outcome.result()
            except Failure as error:
                self.problems.append(f"Cannot read {_title(region)}: {error}")


def _title(region: Values) -> str:
    where = f", region {quoted(region['region_name'])}" if "region_name" in region else ""
    return f"cloud {quoted(region['cloud'])}{where}"
