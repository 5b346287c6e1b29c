# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# Written by `make generate`.

from __future__ import annotations

from ..plugin_utils._lasting import lasting_imports

with lasting_imports():
    from ..modules.project_contents import MODULE
    from ..plugin_utils._action import ModuleAction


class ActionModule(ModuleAction):
    module = MODULE
