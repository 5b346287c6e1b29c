# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
name: openstack
short_description: The servers of OpenStack clouds as hosts
version_added: 0.1.0
author:
  - The plumbline.cloud maintainers (@plumbline)
description:
  - Reads every region of every cloud in C(clouds.yaml), or the cloud of the C(OS_*) variables.
  - The inventory file's name ends in C(openstack.yml), C(openstack.yaml), C(clouds.yml) or C(clouds.yaml).
  - Each host has the variable C(openstack), which is the server as M(plumbline.cloud.server_info) returns it,
    with C(cloud.name) and C(cloud.region). C(ansible_host) is its C(access_ipv4), or else its C(access_ipv6).
  - Text from the cloud is never run as a template.
requirements:
  - openstacksdk 4.0 or newer
extends_documentation_fragment:
  - ansible.builtin.constructed
  - ansible.builtin.inventory_cache
options:
  plugin:
    description: Marks the file as a source for this plugin.
    type: str
    required: true
    choices: [plumbline.cloud.openstack]
  only_clouds:
    description: The clouds to read. An empty list means all.
    type: list
    elements: str
    default: []
  clouds_yaml_path:
    description:
      - Files to use as C(clouds.yaml), of which the first that exists counts.
      - A relative path starts at the working directory, or else at the inventory file.
    type: list
    elements: str
    default: []
  all_projects:
    description: Read the servers of every project, for admins.
    type: bool
    default: false
  server_filters:
    description:
      - Filters of Nova's server listing, such as C(status), C(name) (a regular expression) or C(tags).
      - C(metadata) takes a mapping that a server's metadata must include.
    type: dict
    default: {}
  show_all:
    description: Include servers that have no address.
    type: bool
    default: false
  inventory_hostname:
    description:
      - What hosts are called. With V(uuid), O(legacy_groups) adds a group for each server name.
      - With V(name), a server goes by its id if another has the same name, or if the name is C(localhost), C(all)
        or C(ungrouped) or looks like a template.
    type: str
    choices: [name, uuid]
    default: name
  private:
    description: Set C(ansible_host) to the fixed address behind a floating IP.
    type: bool
    default: false
  only_ipv4:
    description: Never set C(ansible_host) to an IPv6 address.
    type: bool
    default: false
  use_names:
    description: Set C(ansible_host) to the server's name.
    type: bool
    default: false
  expand_hostvars:
    description: Add each server's volumes as C(openstack.volumes).
    type: bool
    default: false
  legacy_groups:
    description:
      - Add groups for the cloud, region and zone and their combinations, C(instance-ID), C(flavor-NAME),
        C(meta-KEY_VALUE), and those that the metadata keys C(group) and C(groups) name.
    type: bool
    default: true
  fail_on_errors:
    description: Fail if any region cannot be read. With V(false), such a region is left out with a warning.
    type: bool
    default: true
  timeout:
    description: Seconds allowed for reading a region, retries included.
    type: int
    default: 180
"""

EXAMPLES = r"""
# openstack.yml: running servers, grouped by their metadata and tags, and cached for five minutes
plugin: plumbline.cloud.openstack
server_filters:
  status: ACTIVE
legacy_groups: false
keyed_groups:
  - key: openstack.metadata.tier
    prefix: tier
  - key: openstack.tags
    prefix: tag
compose:
  ansible_user: openstack.metadata.user | default('debian')
cache: true
cache_plugin: ansible.builtin.jsonfile
cache_connection: .inventory-cache
cache_timeout: 300
"""

import hashlib
import json
import os
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import fields
from pathlib import Path
from typing import Any

from ansible.errors import AnsibleParserError
from ansible.plugins.inventory import BaseInventoryPlugin, Cacheable, Constructable
from ansible.utils.display import Display
from ansible.utils.unsafe_proxy import wrap_var

from ..module_utils._engine.errors import Failure, InvalidInput, joined, quoted
from ..module_utils._engine.run_cache import RunCache
from ..module_utils._engine.schema.values import suggestion
from ..module_utils._openstack.api import sdk
from ..module_utils._openstack.api.config import list_regions
from ..module_utils._openstack.api.options import true_secrets
from ..plugin_utils import _core
from ..plugin_utils._inventory import hosts
from ..plugin_utils._inventory.servers import Selection, read_servers

_FILE_NAMES = ("openstack.yml", "openstack.yaml", "clouds.yml", "clouds.yaml")
_REGIONS_AT_ONCE = 8

display: Any = Display()


class InventoryModule(BaseInventoryPlugin, Constructable, Cacheable):
    NAME = "plumbline.cloud.openstack"

    inventory: Any

    def verify_file(self, path: str) -> bool:
        return bool(super().verify_file(path)) and path.lower().endswith(_FILE_NAMES)

    def parse(self, inventory: Any, loader: Any, path: str, cache: bool = True) -> None:
        super().parse(inventory, loader, path, cache)
        try:
            self._check(self._read_config_data(path))
            servers = self._servers(path, may_be_cached=cache)
        except Failure as error:
            raise AnsibleParserError(str(error)) from None
        by_name = self.get_option("inventory_hostname") == "name"
        names = hosts.host_names(servers) if by_name else {}
        for server in servers:
            name = names.get(server["id"], server["id"])
            if server["access_ipv4"] or server["access_ipv6"] or self.get_option("show_all"):
                self._add(name, server)
                if by_name and name != server["name"]:
                    display.warning(f"Server {quoted(server['name'])} goes by its id, as its name cannot be a host's.")

    def _check(self, config: Mapping[str, Any]) -> None:
        """Ansible ignores a key that it does not know, so a mistyped filter would select every server."""
        known = [*self.get_options(), "clouds"]
        for key in config:
            if key not in known:
                raise InvalidInput(f"unknown option {quoted(key)}.{suggestion(str(key), known)}")
        if not isinstance(self.get_option("server_filters").get("metadata", {}), Mapping):
            raise InvalidInput("server_filters: metadata must be a mapping.")
        if sdk.IMPORT_ERROR:
            raise Failure(f"Install openstacksdk for the Python that runs Ansible: {sdk.IMPORT_ERROR}.")

    def _servers(self, path: str, *, may_be_cached: bool) -> list[dict[str, Any]]:
        selection = Selection(**{field.name: self.get_option(field.name) for field in fields(Selection)})
        regions = list_regions(self.get_option("only_clouds"), self._clouds_file(Path(path).parent))
        key = f"{self.get_cache_key(path)}_{_fingerprint(selection, regions)}"
        if self.get_option("cache") and may_be_cached and (cached := self._cache.get(key)):
            return list(json.loads(cached))
        servers, problems = _read(regions, selection)
        if problems and self.get_option("fail_on_errors"):
            raise Failure(joined(problems, "\n"))
        for problem in problems:
            display.warning(f"{problem} Its servers are left out.")
        text = json.dumps(servers)  # as one text, it comes back from any cache plugin just as it went in
        if self.get_option("cache") and not problems:
            self._cache[key] = text
        return list(json.loads(text))

    def _clouds_file(self, directory: Path) -> str | None:
        given = self.get_option("clouds_yaml_path")
        files = (start / Path(file).expanduser() for file in given for start in (Path.cwd(), directory))
        found = next((str(file) for file in files if file.is_file()), None)
        if given and not found:
            raise InvalidInput(f"clouds_yaml_path: there is no file {joined(given, ' or ')}.")
        return found

    def _add(self, host: str, server: dict[str, Any]) -> None:
        option = self.get_option
        address = hosts.address(server, private=option("private"), only_ipv4=option("only_ipv4"))
        reached_at = server["name"] if option("use_names") else address
        variables = wrap_var({"openstack": server} | ({"ansible_host": reached_at} if reached_at else {}))
        self.inventory.add_host(host)
        for name, value in variables.items():
            self.inventory.set_variable(host, str(name), value)
        groups = hosts.cluster_groups(server)
        if option("legacy_groups"):
            groups |= hosts.default_groups(server, by_name=option("inventory_hostname") == "uuid")
        for group in sorted(groups):
            self.inventory.add_host(host, self.inventory.add_group(group))
        self._set_composite_vars(option("compose"), variables, host, strict=option("strict"))
        self._add_host_to_composed_groups(option("groups"), variables, host, strict=option("strict"))
        self._add_host_to_keyed_groups(option("keyed_groups"), variables, host, strict=option("strict"))


def _read(regions: list[dict[str, Any]], selection: Selection) -> tuple[list[dict[str, Any]], list[str]]:
    """The servers in a stable order, and a message for each region that could not be read."""
    cache = RunCache(_core.run_directory())  # so that the playbook's tasks need not log in again
    with ThreadPoolExecutor(_REGIONS_AT_ONCE) as pool:
        reads = [pool.submit(read_servers, region, selection, cache) for region in regions]
    servers, problems = [], []
    for region, read in zip(regions, reads, strict=True):
        try:
            servers += sorted(read.result(), key=lambda server: (server["name"], server["id"]))
        except Failure as error:
            where = f", region {quoted(region['region_name'])}" if "region_name" in region else ""
            problems.append(f"Cannot read cloud {quoted(region['cloud'])}{where}: {error}")
    return servers, problems


def _fingerprint(selection: Selection, regions: list[dict[str, Any]]) -> str:
    """Keeps one file from serving what it cached under other options or for another cloud."""
    secrets = true_secrets({"auth": {name.lower(): value for name, value in os.environ.items()}})
    variables = {name: value for name, value in os.environ.items() if name.startswith("OS_") and value not in secrets}
    text = json.dumps([vars(selection), regions, variables], sort_keys=True, default=str)
    return hashlib.sha256(text.encode()).hexdigest()[:12]
