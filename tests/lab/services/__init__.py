"""The lab's OpenStack services. Each file in this folder defines one subclass of Service, and is found by itself."""

import importlib
import pkgutil
from graphlib import TopologicalSorter

from ..layout import APIS
from ..profiles import PROFILE
from ..service import Service


def _load(file_name: str) -> Service:
    module = importlib.import_module(f"{__name__}.{file_name}")
    classes = (found for found in vars(module).values() if isinstance(found, type))
    (defined,) = (found for found in classes if issubclass(found, Service) and found.__module__ == module.__name__)
    return defined()


_DEFINED = [_load(file.name) for file in pkgutil.iter_modules(__path__)]
SERVICES = {service.name: service for service in _DEFINED if service.region}
APIS.extend(name for name, service in SERVICES.items() if name in service.ports)

CORE = [service for service in SERVICES.values() if not service.optional]
OPTIONAL = [service for service in SERVICES.values() if service.optional]
_SERVICES_ROLES = [role for service in SERVICES.values() for role in service.member_roles]
MEMBER_ROLES = ("member", *(role for role in _SERVICES_ROLES if role not in PROFILE.withheld_roles))

_USED_FIRST = TopologicalSorter({name: service.uses for name, service in SERVICES.items()}).static_order()
CLEANING_ORDER = [SERVICES[name] for name in reversed(list(_USED_FIRST))]
