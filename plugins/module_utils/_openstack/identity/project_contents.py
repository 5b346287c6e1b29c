# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What a project still holds. Keystone deletes a project without asking other services, which orphans all of that."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from ..._engine.errors import Failure, joined, quoted
from ..._engine.plan import Blocker, Loss, SideEffect
from ..._engine.schema.values import Resource
from ..api.cloud import OpenStack
from .credential_losses import credentials_under
from .project_access import can_enter, entered, is_disabled, is_left_open
from .project_region import Held, RegionContents
from .service import KEYSTONE
from .sessions import own_identity

_NO_ADMIN = "only an admin can see whether it is empty. Log in to another project with the role `admin`."


class Survey(NamedTuple):
    held: list[Held]
    gaps: list[str]  # why it may hold more


class ProjectContents:
    """One Keystone serves every region of its catalog, so the project may hold resources in each."""

    def __init__(self, cloud: OpenStack, project: Resource, skip_regions: Collection[str]) -> None:
        self._cloud, self._project = cloud, project
        others = (name for name in _other_regions(cloud) if name not in skip_regions)
        self._regions = [RegionContents(cloud, project, name) for name in ("", *others)]
        self._is_visible = not any(region.kinds for region in self._regions) or _sees_other_projects(cloud)
        # The kinds that only a login to the project can list.
        self._inside = list(dict.fromkeys(name for region in self._regions for name in region.inside))

    def survey(self) -> Survey:
        """A view that may write gets into the project, if that takes a role. Any other looks only where it can."""
        if not self._is_visible:
            return Survey([], [_NO_ADMIN])
        found = Survey([], [])
        for region in self._regions:
            with _noting_failure(found.gaps):
                found.held.extend(region.seen_from_outside(found.gaps))
        if self._inside:
            with _noting_failure(found.gaps):
                self._look_inside(found)
        return Survey(found.held, [f"it is not known to be empty. {gap}" for gap in found.gaps])

    def _look_inside(self, found: Survey) -> None:
        if not own_identity(self._cloud):
            raise Failure(
                f"Only a login to it can list {joined(self._inside)}, and these credentials are bound to another "
                "project. Log in as an admin with a password."
            )
        with entered(self._cloud, self._project) as login:
            for region in self._regions:
                if login and region.inside:
                    with _noting_failure(found.gaps):
                        found.held.extend(region.seen_from_inside(login))

    @property
    def closes_project(self) -> bool:
        """Whether a survey that may write takes back what an interrupted one changed in order to log in."""
        return bool(self._inside) and is_left_open(self._project)

    def closed_kinds(self) -> list[str]:
        """The names of the kinds that cannot be listed until the user gets into the project."""
        must_enter = self._inside and own_identity(self._cloud) and not can_enter(self._cloud, self._project)
        return self._inside if must_enter else []

    def blockers(self) -> list[Blocker]:
        """One for each resource, so that a plan which deletes the resource lifts it."""
        held, gaps = self.survey()
        return [*map(Blocker, gaps), *(one.blocker for one in held)]

    def effects(self) -> Iterator[SideEffect | Loss]:
        if not self._is_visible:
            return
        try:
            yield from dict.fromkeys(effect for region in self._regions for effect in region.leftovers().effects())
            closed = joined(self.closed_kinds())
        except Failure:
            if self._cloud.writable:
                raise
            return  # `blockers` has met the same failure, and tells of it
        yield from self._credentials().values()
        if closed:
            enabling = "the project is enabled and " if is_disabled(self._project) else ""
            yield SideEffect(
                f"Just before the deletion, {enabling}the task's user gets the role `admin` on it for a moment, to "
                f"look for {closed}. Finding any stops the deletion."
            )
            if self.closes_project:
                yield SideEffect("What an interrupted deletion changed for that purpose is taken back too.")
            if self._cloud.check_mode:
                self._cloud.warn(
                    f"A plan borrows no role on project {quoted(self._project['name'])}, so it has not looked for "
                    f"{closed}. The deletion itself looks, and stops if it finds any."
                )

    def remove_leftovers(self) -> None:
        credentials = self._credentials()
        for region in self._regions:
            region.remove_leftovers()
        for url_path in credentials:
            self._cloud.remove(KEYSTONE, url_path)

    def _credentials(self) -> dict[str, Loss]:
        return self._cloud.derived(_credentials_for, self._project["id"])


@contextmanager
def _noting_failure(gaps: list[str]) -> Iterator[None]:
    try:
        yield
    except Failure as error:
        gaps.append(str(error))


def _credentials_for(cloud: OpenStack, project_id: str) -> dict[str, Loss]:
    return credentials_under(cloud, {"scope.project.id": project_id, "effective": "true"})


def _other_regions(cloud: OpenStack) -> list[str]:
    """A task that names no region uses a service wherever it is, and fails if that is in several."""
    own = cloud.region.get_region_name()
    return [name for name in cloud.client.endpoints(cloud.deadline).regions() if name != own] if own else []


def _sees_other_projects(cloud: OpenStack) -> bool:
    """Neutron, Cinder and Glance do not refuse anyone else. They leave out what that user may not see."""
    return cloud.is_admin is None or (cloud.is_admin and bool(cloud.token_project))
