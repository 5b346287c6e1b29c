"""Each file here is named after a service of the lab, defines its `API`, and is found by itself."""

import importlib
import pkgutil

APIS = {file.name: importlib.import_module(f"{__name__}.{file.name}").API for file in pkgutil.iter_modules(__path__)}
