"""Runs in the SDKs' environment. Reads calls as JSON, and prints where they depart from the SDKs.

The SDKs' own deserializer keeps unknown keys and skips the checks of values, so this walks their models itself.
"""

import importlib
import json
import re
import sys
from functools import cache
from pathlib import Path

PRIMITIVES = {"str": str, "int": int, "bool": bool, "datetime": str}


def package(path):
    return importlib.import_module(f"ntnx_{path.split('/')[2]}_py_client")


def model(sdk, name):
    return getattr(importlib.import_module(f"{sdk.__name__}.models.{name}"), name.rpartition(".")[2])


def departures(sdk, type_name, value, place):
    if type_name in PRIMITIVES:
        wanted = PRIMITIVES[type_name]
        if not isinstance(value, wanted) or isinstance(value, bool) != (wanted is bool):
            yield f"{place}: {value!r} is no {type_name}"
    elif type_name.startswith("list["):
        for item in value:
            yield from departures(sdk, type_name[5:-1], item, f"{place}[]")
    elif type_name.startswith("OneOf"):
        if (chosen := value.get("$objectType")) in model(sdk, type_name).discriminator_value_class_map:
            yield from departures(sdk, chosen, value, place)
        else:
            yield f"{place}: {chosen} cannot stand here"
    elif isinstance(value, dict):
        yield from object_departures(sdk, type_name, value, place)
    elif getattr(model(sdk, type_name), str(value), None) != value:
        yield f"{place}: {value!r} is no {type_name}"


def object_departures(sdk, type_name, value, place):
    cls = model(sdk, type_name)
    attributes, instance = {wire: name for name, wire in cls.attribute_map.items()}, cls()
    if value.get("$objectType", type_name) != type_name:
        yield f"{place}: is a {type_name}"
    for key in value.keys() - attributes.keys():
        yield f"{place}: unknown key {key}"
    for key, name in attributes.items():
        if key.startswith("$"):
            continue
        if key in value:
            yield from departures(sdk, cls.swagger_types[name], value[key], f"{place}.{key}")
        try:
            setattr(instance, name, value.get(key))  # checks lengths, patterns and ranges, and what is required
        except ValueError as error:
            yield f"{place}: {error}"


@cache
def operations(sdk):
    """The method, path pattern and filterable fields of each call that the SDK can make."""
    found = []
    for file in Path(sdk.__file__).parent.glob("api/*.py"):
        for source in file.read_text().split("\n    def "):
            if call := re.search(r"'(/api/[^']+)', '([A-Z]+)'", source):
                fields = re.search(r"The filter can be applied to the following fields:(.*)", source)
                pattern = re.sub(r"\\\{\w+\\\}", "[^/]+", re.escape(call[1]))
                found.append((call[2], pattern, set(fields[1].split()) if fields else set()))
    return found


def call_departures(call):
    sdk, title = package(call["path"]), f"{call['method']} {call['path']}"
    known = [fields for method, pattern, fields in operations(sdk) if re.fullmatch(f"{method} {pattern}", title)]
    if not known:
        yield f"{title}: the SDK has no such call"
    elif unknown := set(re.findall(r"(\w+)(?: eq |,)'", call["filter"])) - known[0]:
        yield f"{title}: cannot be filtered by {sorted(unknown)}"
    for type_name, value in call["objects"]:
        yield from departures(sdk, type_name, value, title)


print(json.dumps([line for call in json.load(sys.stdin) for line in call_departures(call)]))
