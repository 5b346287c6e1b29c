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
    description: The clouds to read. Leave it out to read all; an empty value is an error.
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
      - With V(name), a server goes by its id if the name is also that of another server, of a host of an earlier
        source or of a group, or if it is C(localhost) or looks like a template.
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
      - Metadata cannot name a host, C(localhost), a group that the plugin makes, or one in which an earlier source
        has hosts.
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
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import fields
from pathlib import Path
from typing import Any

from ansible.errors import AnsibleParserError
from ansible.inventory.data import InventoryData
from ansible.inventory.group import to_safe_group_name
from ansible.plugins.inventory import BaseInventoryPlugin, Cacheable, Constructable
from ansible.utils.display import Display
from ansible.utils.unsafe_proxy import wrap_var

from ..module_utils._engine.errors import Failure, InvalidInput, joined, quoted
from ..module_utils._engine.run_cache import RunCache
from ..module_utils._engine.schema.values import IS_EMPTY, is_empty, suggestion
from ..module_utils._openstack.api import sdk
from ..module_utils._openstack.api.config import describe_target, list_regions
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
        static_hosts, static_groups = self._static_names()
        own_groups = {_as_stored(name) for server in servers for name in self._own_groups(server)}
        own_groups |= set(map(self._sanitize_group_name, self.get_option("groups")))
        # A pattern that names both a group and a host means the group, and so does setting a variable.
        added = self._add_hosts(servers, taken={*static_hosts, *self.inventory.groups, *own_groups})
        protected = {*hosts.RESERVED, *self.inventory.hosts, *static_groups}
        for host, server in added:
            self._add_to_groups(host, server, protected, own_groups)

    def _check(self, config: Mapping[str, Any]) -> None:
        """Ansible ignores a key that it does not know, so a mistyped filter would select every server."""
        known = [*self.get_options(), "clouds"]
        for key in config:
            if key not in known:
                raise InvalidInput(f"unknown option {quoted(key)}.{suggestion(str(key), known)}")
        for key in ("only_clouds", "clouds_yaml_path"):
            given = config.get(key, "left out")
            if given == [] or any(map(is_empty, given if isinstance(given, list) else [given])):
                raise InvalidInput(f"{key} {IS_EMPTY}")
        if is_empty(config.get("server_filters", {})):
            raise InvalidInput(f"server_filters {IS_EMPTY}")
        for key, value in self.get_option("server_filters").items():
            if is_empty(value) or value == []:
                raise InvalidInput(f"server_filters: {key} {IS_EMPTY}")
        if not isinstance(self.get_option("server_filters").get("metadata", {}), Mapping):
            raise InvalidInput("server_filters: metadata must be a mapping.")
        if sdk.IMPORT_ERROR:
            raise Failure(f"Install openstacksdk for the Python that runs Ansible: {sdk.IMPORT_ERROR}.")

    def _servers(self, path: str, *, may_be_cached: bool) -> list[dict[str, Any]]:
        selection = Selection(**{field.name: self.get_option(field.name) for field in fields(Selection)})
        regions = list_regions(self.get_option("only_clouds"), self._clouds_file(Path(path).parent))
        key = self.get_option("cache") and f"{self.get_cache_key(path)}_{_fingerprint(selection, regions)}"
        if key and may_be_cached and (cached := self._cache.get(key)):
            return list(json.loads(cached))
        servers, problems = _read(regions, selection)
        if problems and self.get_option("fail_on_errors"):
            raise Failure(joined(problems, "\n"))
        for problem in problems:
            display.warning(f"{problem} Its servers are left out.")
        text = json.dumps(servers)  # as one text, it comes back from any cache plugin just as it went in
        if key and not problems:
            self._cache[key] = text
        return list(json.loads(text))

    def _clouds_file(self, directory: Path) -> str | None:
        given = self.get_option("clouds_yaml_path")
        files = (start / Path(file).expanduser() for file in given for start in (Path.cwd(), directory))
        found = next((str(file) for file in files if file.is_file()), None)
        if given and not found:
            raise InvalidInput(f"clouds_yaml_path: there is no file {joined(given, ' or ')}.")
        return found

    def _static_names(self) -> tuple[set[str], set[str]]:
        """The hosts that other plugins have added so far, and the groups that hold them.

        An empty group is left out, as that is how a static file gives a parent or variables to a dynamic one.
        """
        static = [host for host in self.inventory.hosts.values() if not _is_a_server(host)]
        return {host.name for host in static}, {group.name for host in static for group in host.get_groups()}

    def _own_groups(self, server: hosts.Server) -> set[str]:
        derived = hosts.derived_groups(server) if self.get_option("legacy_groups") else set()
        return hosts.cluster_groups(server) | derived

    def _add_hosts(self, servers: list[dict[str, Any]], taken: set[str]) -> list[tuple[str, dict[str, Any]]]:
        """The servers that became hosts, with the names that they got. Two clouds may list the same one."""
        option, added = self.get_option, []
        # Another source of this plugin may have given a name to another server.
        ids = {server["name"]: server["id"] for server in servers}
        earlier = (host for name, host in self.inventory.hosts.items() if name in ids and name not in taken)
        taken = taken | {host.name for host in earlier if host.vars["openstack"]["id"] != ids[host.name]}
        by_name = option("inventory_hostname") == "name"
        names = hosts.host_names(servers, taken) if by_name else {}
        for server in servers:
            if server["access_ipv4"] or server["access_ipv6"] or option("show_all"):
                host = names.get(server["id"], server["id"])
                if by_name and host != server["name"]:
                    display.warning(
                        f"Server {quoted(server['name'])} goes by its id, as its name also belongs to another server, "
                        "a host or a group, or means something to Ansible."
                    )
                added.append((host, server))
                self.inventory.add_host(host)
                variables = self._variables(server)
                for name, value in variables.items():
                    self.inventory.set_variable(host, str(name), value)
                self._set_composite_vars(option("compose"), variables, host, strict=option("strict"))
        return added

    def _variables(self, server: dict[str, Any]) -> Any:
        address = hosts.address(server, private=self.get_option("private"), only_ipv4=self.get_option("only_ipv4"))
        reached_at = server["name"] if self.get_option("use_names") else address
        return wrap_var({"openstack": server} | ({"ansible_host": reached_at} if reached_at else {}))

    def _add_to_groups(self, host: str, server: dict[str, Any], protected: set[str], own_groups: set[str]) -> None:
        option = self.get_option

        def join(group: str, *, is_free_text: bool) -> bool:
            name = _as_stored(group)
            if name in protected or (is_free_text and (name in own_groups or name.startswith(hosts.MARK_PREFIXES))):
                display.warning(f"Host {quoted(host)} stays out of the group {quoted(name)}, as that name is in use.")
                return False
            self.inventory.add_host(host, self.inventory.add_group(group))
            return True

        for group in sorted(self._own_groups(server)):
            join(group, is_free_text=False)
        if option("legacy_groups"):
            requested = hosts.requested_groups(server, by_name=option("inventory_hostname") == "uuid")
            for group in sorted(requested - self._own_groups(server) - {"all"}):
                join(group, is_free_text=True)
        self._add_host_to_composed_groups(option("groups"), {}, host, strict=option("strict"))
        for rule in option("keyed_groups"):
            if isinstance(rule, Mapping) and not rule.get("prefix"):  # the cloud's text may then be the whole name
                for group, parents in self._keyed_groups(rule, host).items():
                    for parent in parents if join(group, is_free_text=True) else ():
                        self.inventory.add_child(self.inventory.add_group(parent), group)
            else:
                self._add_host_to_keyed_groups([rule], {}, host, strict=option("strict"))

    def _keyed_groups(self, rule: Mapping[str, Any], host: str) -> dict[str, list[str]]:
        """The groups that a rule gives, with their parents. Ansible only tells by adding them to an inventory."""
        real, variables = self.inventory, self.inventory.get_host(host).get_vars()
        self.inventory = trial = InventoryData()
        try:
            self._add_host_to_keyed_groups([rule], variables, host, self.get_option("strict"), fetch_hostvars=False)
        finally:
            self.inventory = real
        joined = (group for group in trial.groups.values() if group.hosts)
        return {group.name: [parent.name for parent in group.parent_groups] for group in joined}


def _is_a_server(host: Any) -> bool:
    server = host.vars.get("openstack")
    return isinstance(server, Mapping) and "id" in server


def _as_stored(group: str) -> str:
    """With `force_valid_group_names`, Ansible turns cluster-prod into cluster_prod."""
    return str(to_safe_group_name(group, silent=True))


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
    """Keeps one file from serving what it cached under other options, or for another URL, user or project."""
    text = json.dumps([vars(selection), regions, list(map(_target, regions))], sort_keys=True, default=str)
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def _target(region: dict[str, Any]) -> dict[str, Any] | None:
    try:
        return describe_target(region)
    except Failure:  # reading the region reports it, and nothing is cached then
        return None
