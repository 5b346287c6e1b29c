# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A module's behaviour, apart from the way in which it is started."""

from __future__ import annotations

import json
import traceback
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from .._engine.applying.outcome import Outcome
from .._engine.cloud import Cloud
from .._engine.errors import Failure, InvalidInput, concerning, explain
from .._engine.provider import Provider
from .._engine.run_cache import RunCache
from .._engine.schema.containers import Struct, check_known
from .._engine.schema.declaration import TIMEOUT
from .._engine.schema.fields import Field
from .._engine.schema.pending import without_serials
from .._engine.schema.values import Values, without
from .arguments import check_with_ansible, given, spellings
from .masking import Mask, secret_options
from .references import refuse_references
from .specs import argument_spec

Result = dict[str, Any]

REFERENCE_KEY_VARIABLE = "PLUMBLINE_REFERENCE_KEY"
RUN_DIRECTORY_VARIABLE = "PLUMBLINE_RUN_DIRECTORY"


@dataclass(frozen=True)
class Context:
    check_mode: bool
    cache: RunCache
    warn: Callable[[str], None]
    progress: Callable[[str], None]
    announce: Callable[[Mapping[str, str]], None] = lambda target: None  # told where a stack's module acts
    reference_key: str = ""  # with which this run's lookups have signed their references, if there are any
    masked: Callable[[str], str] = str  # hides the task's secrets in text that leaves by another way than the result

    def finished(self, outcome: Outcome) -> None:
        self.progress(f"{outcome.change.verb} {outcome.change}: {outcome.state.name.lower()}")


class Module:
    name: str
    summary: str
    details: Sequence[str] = ()
    options: Sequence[Field] = ()  # beside the provider's
    returns: Sequence[Field] = ()
    changes_things = False
    temporary_writes = ""  # see `Query`
    names_its_target = False
    takes_references = ""  # the option in which references to attributes may stand

    def __init__(self, provider: Provider) -> None:
        self.provider = provider

    @property
    def argument_spec(self) -> dict[str, Any]:
        return argument_spec([*self.connection_options, *self.options])  # the module's own option wins

    @property
    def connection_options(self) -> list[Field]:
        """The provider's, without an alias that is the name of one of the module's own options."""
        own = {field.name for field in self.options}
        return [
            field
            if own.isdisjoint(field.aliases)
            else replace(field, aliases=tuple(alias for alias in field.aliases if alias not in own))
            for field in self.provider.options
        ]

    def prepare(self, options: Values, connection: Values, context: Context) -> Callable[[Cloud], Result] | Result:
        """Check the input, and return the work to do once connected, or the result if that takes no cloud."""
        raise NotImplementedError

    def refusal(self, arguments: Mapping[str, Any]) -> str | None:
        """Why the task's arguments cannot be used, if so. Our checks come first, as Ansible's repeat what was typed."""
        try:
            with concerning(self.name):
                check_known(arguments, spellings([*self.options, *self.connection_options]))
                for fields in (self.options, self.connection_options):
                    Struct(tuple(fields)).parse(given(arguments, fields))
                check_with_ansible(arguments, self.argument_spec)
        except InvalidInput as error:
            return self.mask(arguments).text(str(error))
        return None

    def run(self, arguments: Mapping[str, Any], context: Context) -> Result:
        """Takes arguments as the task wrote them, once `refusal` has passed them.

        Never raises, exits or prints. The result is plain JSON, and secrets are masked in all messages.
        """
        cloud, target, mask = None, {}, self.mask(arguments)
        discreet = replace(context, progress=lambda line: context.progress(mask.text(line)), masked=mask.text)
        try:
            refuse_references(without(dict(arguments), self.takes_references), context.reference_key)
            connection = Struct(self.provider.options).parse(given(arguments, self.connection_options))
            work = self.prepare(given(arguments, self.options), connection, discreet)
            if isinstance(work, dict):
                result = work
            else:
                with self.provider.connect(connection, connection[TIMEOUT.name], context.cache) as cloud:
                    if self.names_its_target or (self.changes_things and context.check_mode):
                        target = {"target": cloud.target}
                    if self.names_its_target:
                        context.announce(cloud.target)
                    result = work(cloud)
        except Exception as error:  # noqa: BLE001 (even a bug must say whether the cloud was changed)
            result = {"failed": True, "msg": explain(error), "changed": bool(cloud and cloud.written.is_set())}
            if not isinstance(error, Failure):
                result["exception"] = traceback.format_exc()
        mask = mask.including(cloud.secret_values if cloud else ())
        for warning in cloud.warnings if cloud else ():
            context.warn(mask.text(warning))
        return mask.result(json.loads(json.dumps(without_serials(result | target))))

    def mask(self, arguments: Mapping[str, Any]) -> Mask:
        login = self.provider.secrets(given(arguments, self.connection_options))
        return Mask(login | secret_options(given(arguments, self.options), self.options, self.provider.kinds))
