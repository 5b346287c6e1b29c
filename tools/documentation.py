"""Field tables as the YAML that ansible-doc reads."""

from collections.abc import Iterable
from functools import cache
from typing import Any

import yaml

from plugins.module_utils._ansible.module import Module
from plugins.module_utils._ansible.specs import argument_spec, suboptions
from plugins.module_utils._engine.provider import Provider
from plugins.module_utils._engine.schema.containers import ListOf
from plugins.module_utils._engine.schema.fields import Field, Role, Unset
from plugins.module_utils._engine.schema.references import Ref
from plugins.module_utils._engine.schema.values import Text

from .checkout import ROOT

# The `version_added` of a module that the changelog does not list yet, by which antsibull-changelog finds it.
NEXT_RELEASE = "0.3.0"
AUTHOR = "The plumbline.cloud maintainers (@plumbline)"
ROLE_NOTES = {
    Role.FIXED: "It cannot change in place; see O(allow_replace).",
    Role.CREATE_ONLY: "It is used only on creation, and a later difference is not detected.",
}


class _Dumper(yaml.SafeDumper):
    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, indentless=False)

    def ignore_aliases(self, data: Any) -> bool:
        return True


def as_yaml(document: Any) -> str:
    return yaml.dump(document, Dumper=_Dumper, sort_keys=False, width=100)


@cache
def _first_releases() -> dict[str, str]:
    releases = yaml.safe_load((ROOT / "changelogs/changelog.yaml").read_text())["releases"]
    return {module["name"]: version for version, release in releases.items() for module in release.get("modules", ())}


def of_module(module: Module) -> str:
    changes, group = module.changes_things, f"plumbline.cloud.{module.provider.name}"
    shared = {field.name: (field.aliases, field.default) for field in module.provider.options}
    # Ansible merges these into the fragment's options key by key.
    overriding = {
        field.name: _options([field])[field.name] | {"aliases": list(field.aliases)}
        for field in module.connection_options
        if (field.aliases, field.default) != shared[field.name]
    }
    temporary = module.temporary_writes
    no_diff = "It takes back what it changes." if temporary else "It changes nothing."
    general = ["An option that is left out is left as it is."] if changes else []
    return as_yaml(
        {
            "module": module.name,
            "short_description": module.summary,
            "version_added": _first_releases().get(module.name, NEXT_RELEASE),
            "description": [*(module.details or [f"{module.summary}."]), *general],
            "author": [AUTHOR],
            "extends_documentation_fragment": [group],
            "attributes": {
                "check_mode": {"description": "Returns the real plan and sends no write."}
                | ({"support": "partial", "details": temporary} if temporary else {"support": "full"}),
                "diff_mode": {"description": "Shows each field before and after."}
                | ({"support": "full"} if changes else {"support": "N/A", "details": no_diff}),
                "action_group": {
                    "description": f"Use C(group/{group}) in C(module_defaults).",
                    "support": "full",
                    "membership": [group],
                },
            },
            "options": _options(module.options) | overriding,
        }
    )


def of_provider(provider: Provider) -> str:
    return as_yaml({"requirements": list(provider.requirements), "options": _options(provider.options)})


def of_returns(module: Module) -> str:
    return as_yaml(
        {
            field.name: {"description": field.doc, "returned": "success", "type": field.type.shape}
            | ({"elements": field.type.item.shape} if isinstance(field.type, ListOf) else {})
            for field in module.returns
        }
    )


def _options(fields: Iterable[Field], *, nested: bool = False) -> dict[str, Any]:
    options = {}
    for field in (field for field in fields if field.option):
        spec = argument_spec([field], nested=nested)[field.name]
        option = {"description": _prose(field, nested)} | {
            k: v for k, v in spec.items() if k not in ("no_log", "options")
        }
        if "options" in spec:
            option["suboptions"] = _options(suboptions(field.type), nested=True)
        else:
            option["description"] += [_key_prose(key) for key in suboptions(field.type) if key.option]
        options[field.name] = option
    return options


def _key_prose(field: Field) -> str:
    """For the keys of a record that may also be plain text, which Ansible cannot describe as suboptions."""
    names = " or ".join(f"C({name})" for name in (field.name, *field.aliases))
    return f"Key {names}{', required' if field.required else ''}. {' '.join(_prose(field, nested=True))}"


def _prose(field: Field, nested: bool) -> list[str]:
    item = field.type.item if isinstance(field.type, ListOf) else field.type
    notes = [field.doc]
    if isinstance(item, Ref) and "name or id" not in field.doc:
        notes.append("By name or id.")
    if isinstance(item, Text) and item.choices:
        notes.append(f"One of {', '.join(f'V({choice})' for choice in item.choices)}, in any letter case.")
    if field.clearable:
        notes.append("V(false) means none.")
    if field.unset is Unset.REFUSED and not field.required:
        notes.append("Null and empty text are refused.")
    if field.required_to_create:
        notes.append("Required to create.")
    if field.default is not None and (nested or field.role is not Role.SETTING):
        notes.append(f"A new one gets V({as_yaml(field.default).splitlines()[0]}) without it.")
    role = Role.FIXED if field.remembered else field.role  # its mark tells of a difference
    if role in ROLE_NOTES and not (nested and role is Role.FIXED):
        notes.append(ROLE_NOTES[role])
    return [" ".join(notes)]
