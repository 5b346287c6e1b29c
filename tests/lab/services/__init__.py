"""The lab's OpenStack services. Each file in this folder defines one subclass of Service, and is found by itself."""

import importlib
import pkgutil
from graphlib import TopologicalSorter

from ..layout import APIS
from ..service import Service


def _load(file_name: str) -> Service:
    module = importlib.import_module(f"{__name__}.{file_name}")
    (defined,) = (found for found in Service.__subclasses__() if found.__module__ == module.__name__)
    return defined()


SERVICES = {service.name: service for service in (_load(file.name) for file in pkgutil.iter_modules(__path__))}
APIS.extend(SERVICES)

CORE = [service for service in SERVICES.values() if not service.optional]
OPTIONAL = [service for service in SERVICES.values() if service.optional]
MEMBER_ROLES = ("member", *(role for service in SERVICES.values() for role in service.member_roles))

_USED_FIRST = TopologicalSorter({name: service.uses for name, service in SERVICES.items()}).static_order()
CLEANING_ORDER = [SERVICES[name] for name in reversed(list(_USED_FIRST))]
