# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The module of one query."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from .._engine.cloud import Cloud
from .._engine.errors import concerning
from .._engine.provider import KeyedQuery, OfflineQuery, Provider
from .._engine.schema.containers import Struct
from .._engine.schema.declaration import TIMEOUT
from .._engine.schema.fields import Field, Unset
from .._engine.schema.values import Boolean, Values
from .module import Context, Module, Result
from .results import ENTRIES


class QueryModule(Module):
    def __init__(self, provider: Provider, name: str) -> None:
        super().__init__(provider)
        query = self.query = provider.queries[name]
        provider.preload(query.referred_kinds | ({query.kind} if query.kind else set()))
        self.name, self.summary, self.details = name, query.summary, query.details
        self.temporary_writes = query.temporary_writes
        # A filter that dropped out would list everything, and the next task may delete what is listed.
        self.options = [f if isinstance(f.type, Boolean) else replace(f, unset=Unset.REFUSED) for f in query.fields]
        self.returns = (
            query.result_fields if isinstance(query, KeyedQuery) else [Field(query.returned_as, ENTRIES, query.returns)]
        )

    def prepare(self, options: Values, connection: Values, context: Context) -> Callable[[Cloud], Result] | Result:
        with concerning(self.name):
            values = Struct(tuple(self.options)).parse(options)
            if isinstance(self.query, OfflineQuery):
                answer = self.query.offline_answer(values, context.cache, connection[TIMEOUT.name])
                return {"changed": False, self.query.returned_as: answer}

        def work(cloud: Cloud) -> Result:
            cloud.check_mode = context.check_mode
            with concerning(self.name):
                if isinstance(self.query, KeyedQuery):
                    return {"changed": False, **self.query.result(cloud, values)}
                return {"changed": False, self.query.returned_as: self.query.answer(cloud, values)}

        return work
