# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The module of one kind: a topology of one."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from .._engine.cloud import Cloud
from .._engine.errors import concerning
from .._engine.planning.composite import Composite
from .._engine.planning.item import Goal
from .._engine.provider import Provider
from .._engine.reconcile import reconcile
from .._engine.schema.containers import MapOf
from .._engine.schema.declaration import (
    ALLOW_REPLACE,
    CONCURRENCY,
    IGNORE_CHANGES,
    PROTECT_OPTION,
    RENAMED_FROM,
    STATE,
    TIMEOUT,
    declare,
)
from .._engine.schema.fields import Field
from .._engine.schema.values import Text, Values
from .._engine.traits import WithExtraResults
from .module import Context, Module, Result
from .results import COMMON_RETURNS, TARGET, common_result


class ResourceModule(Module):
    changes_things = True

    def __init__(self, provider: Provider, name: str) -> None:
        super().__init__(provider)
        provider.preload([name])
        kind = self.kind = provider.kinds[name]
        self.name, self.summary, self.details = name, kind.summary, kind.details
        steering: tuple[Field, ...] = () if kind.is_action else (STATE, ALLOW_REPLACE, IGNORE_CHANGES)
        steering += (PROTECT_OPTION,) if kind.can_be_protected else ()
        steering += (RENAMED_FROM,) if kind.is_renamable and not kind.is_action else ()
        steering += (CONCURRENCY,) if isinstance(kind, Composite) else ()
        self.options = [*kind.fields, *(field for field in steering if field.name not in kind.field)]
        self._key = kind.returned_as or name
        self.returns = [
            Field(self._key, MapOf(), "The resource, unless it is absent. In check mode a new one is a forecast."),
            Field("id", Text(), "The resource's id, or C(\\(known after apply\\)) for a new one in check mode."),
            *(kind.also_returns if isinstance(kind, WithExtraResults) else ()),
            replace(TARGET, doc=f"In check mode only. {TARGET.doc}"),
            *COMMON_RETURNS,
        ]

    @property
    def connection_options(self) -> list[Field]:
        seconds, options = self.kind.default_timeout, super().connection_options
        return [replace(one, default=seconds) if seconds and one.name == TIMEOUT.name else one for one in options]

    def prepare(self, options: Values, connection: Values, context: Context) -> Callable[[Cloud], Result]:
        with concerning(self.name):
            concurrency = CONCURRENCY.type.parse(options.pop(CONCURRENCY.name, CONCURRENCY.default))
            goal = Goal(
                [declare(self.kind, options, inherited=connection)], context.check_mode, concurrency=concurrency
            )

        def work(cloud: Cloud) -> Result:
            has_parts = isinstance(self.kind, Composite)
            report = reconcile(cloud, goal, context.finished) if has_parts else reconcile(cloud, goal)
            result = common_result(report)
            if not has_parts and len(result["diff"]) < 2:
                result["diff"] = next(iter(result["diff"]), {"before": {}, "after": {}})
            outcome = report.outcomes[0]
            if outcome.resource:
                result["id"] = outcome.resource["id"]
            reader = report.cloud.within(outcome.scope)
            if outcome.resource and not outcome.error:
                result[self._key] = self.kind.present(reader, outcome.resource, outcome.values)
            if isinstance(self.kind, WithExtraResults) and not outcome.error:
                result |= self.kind.extra_results(reader, outcome.resource, outcome.values)
            return result

        return work
