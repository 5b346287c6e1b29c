# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A module's behaviour, apart from the way in which it is started."""

from __future__ import annotations

import json
import re
import traceback
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from .._engine.applying.execution import Outcome
from .._engine.cloud import Cloud
from .._engine.errors import Failure, explain
from .._engine.provider import Provider
from .._engine.run_cache import RunCache
from .._engine.schema.containers import Record
from .._engine.schema.declaration import TIMEOUT
from .._engine.schema.fields import Field
from .._engine.schema.pending import without_serials
from .._engine.schema.values import Values
from .specs import argument_spec

Result = dict[str, Any]

RUN_DIRECTORY_VARIABLE = "PLUMBLINE_RUN_DIRECTORY"


@dataclass(frozen=True)
class Context:
    check_mode: bool
    cache: RunCache
    warn: Callable[[str], None]
    progress: Callable[[str], None]
    announce: Callable[[Mapping[str, str]], None] = lambda target: None  # told where a stack's module acts

    def finished(self, outcome: Outcome) -> None:
        self.progress(f"{outcome.change.action.value} {outcome.change}: {outcome.state.name.lower()}")


class Module:
    name: str
    summary: str
    details: Sequence[str] = ()
    options: Sequence[Field] = ()  # beside the provider's
    returns: Sequence[Field] = ()
    changes_things = False
    names_its_target = False

    def __init__(self, provider: Provider) -> None:
        self.provider = provider

    @property
    def argument_spec(self) -> dict[str, Any]:
        return argument_spec([*self.options, *self.connection_options])

    @property
    def connection_options(self) -> list[Field]:
        """The provider's, without an alias that is the name of one of the module's own options."""
        own = {field.name for field in self.options}
        return [
            replace(field, aliases=tuple(alias for alias in field.aliases if alias not in own))
            for field in self.provider.options
        ]

    def prepare(self, options: Values, connection: Values, context: Context) -> Callable[[Cloud], Result]:
        """Check the input, and return the work to do once connected."""
        raise NotImplementedError

    def run(self, params: Mapping[str, Any], context: Context) -> Result:
        """Never raises, exits or prints. The result is plain JSON with secrets masked."""
        cloud, target = None, {}
        try:
            connection = Record(self.provider.options).parse(_given(params, self.provider.options))
            work = self.prepare(_given(params, self.options), connection, context)
            with self.provider.connect(connection, connection[TIMEOUT.name], context.cache) as cloud:
                if self.names_its_target:
                    target = {"target": cloud.target}
                    context.announce(cloud.target)
                result = work(cloud)
        except Exception as error:  # noqa: BLE001 (even a bug must say whether the cloud was changed)
            result = {"failed": True, "msg": explain(error), "changed": bool(cloud and cloud.written.is_set())}
            if not isinstance(error, Failure):
                result["exception"] = traceback.format_exc()
        for warning in cloud.warnings if cloud else ():
            context.warn(self.masked(warning, params))
        plain = json.loads(json.dumps(without_serials(result | target)))
        return dict(self.masked(plain, params))

    def masked(self, value: Any, params: Mapping[str, Any]) -> Any:
        secrets = sorted(self.provider.secrets(params), key=len, reverse=True)
        return _masked(value, re.compile("|".join(map(re.escape, secrets)))) if secrets else value


def _masked(value: Any, secrets: re.Pattern[str]) -> Any:
    if isinstance(value, dict):
        return {key: _masked(item, secrets) for key, item in value.items()}
    if isinstance(value, list):
        return [_masked(item, secrets) for item in value]
    return secrets.sub("********", value) if isinstance(value, str) else value


def _given(params: Mapping[str, Any], fields: Sequence[Field]) -> Values:
    return {field.name: params[field.name] for field in fields if params.get(field.name) is not None}
