# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Modules that can start in another directory."""

from __future__ import annotations

import os
import pathlib
from collections.abc import Mapping
from contextlib import ExitStack
from typing import Any

from .._engine.provider import Provider
from .._engine.schema.fields import Field, Role
from .._engine.schema.values import Path
from .arguments import given
from .module import Context, Module, Result
from .query import QueryModule

CHDIR = Field(
    "chdir",
    Path(),
    "Where relative paths start and C(clouds.yaml) is looked for first. Without it, the playbook's directory.",
    Role.SETTING,
)


class MovableModule(Module):
    """The collection's own playbooks would otherwise look for the user's files inside the collection."""

    def run(self, arguments: Mapping[str, Any], context: Context) -> Result:
        with ExitStack() as undo:
            if directory := given(arguments, [CHDIR]).get(CHDIR.name):
                undo.callback(os.chdir, pathlib.Path.cwd())
                try:
                    os.chdir(directory)
                except OSError as error:
                    return {"failed": True, "changed": False, "msg": f"chdir: {directory}: {error.strerror}."}
            return super().run(arguments, context)


class MovableQueryModule(MovableModule, QueryModule):
    def __init__(self, provider: Provider, name: str) -> None:
        super().__init__(provider, name)
        self.options = [*self.options, CHDIR]
