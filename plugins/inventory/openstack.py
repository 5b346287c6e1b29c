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
    It passes over entries that are not scoped to a project, and regions without Nova.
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
    description:
      - The clouds to read. Leave it out to read all; an empty value is an error.
      - A cloud named here must have a project, and Nova in one of its regions.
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
      - A filter that Nova would ignore is an error, such as C(compute_host) for a user who is no admin.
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
  hostname_template:
    description:
      - A template for each host's name, in which C(openstack) is the server. It tells apart servers of one name in
        several projects or regions.
      - A server goes by its id if the result is in use, as under O(inventory_hostname).
      - An undefined variable is an error.
    type: str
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
from dataclasses import fields
from pathlib import Path
from typing import Any

from ansible.errors import AnsibleError, AnsibleParserError
from ansible.inventory.data import InventoryData
from ansible.inventory.group import to_safe_group_name
from ansible.plugins.inventory import BaseInventoryPlugin, Cacheable, Constructable
from ansible.utils.display import Display
from ansible.utils.unsafe_proxy import wrap_var

from ..plugin_utils._lasting import lasting_imports

with lasting_imports():
    from ..module_utils._engine.errors import Failure, InvalidInput, concerning, joined, quoted
    from ..module_utils._engine.run_cache import RunCache
    from ..module_utils._engine.schema.values import IS_EMPTY, is_empty, suggestion
    from ..module_utils._openstack.api import sdk
    from ..module_utils._openstack.api.config import list_clouds
    from ..plugin_utils import _core
    from ..plugin_utils._inventory import filters, hosts
    from ..plugin_utils._inventory.regions import Reading
    from ..plugin_utils._inventory.servers import Selection

_FILE_NAMES = ("openstack.yml", "openstack.yaml", "clouds.yml", "clouds.yaml")

display: Any = Display()


class InventoryModule(BaseInventoryPlugin, Constructable, Cacheable):
    NAME = "plumbline.cloud.openstack"

    inventory: Any
    templar: Any

    def verify_file(self, path: str) -> bool:
        return bool(super().verify_file(path)) and path.lower().endswith(_FILE_NAMES)

    def parse(self, inventory: Any, loader: Any, path: str, cache: bool = True) -> None:
        super().parse(inventory, loader, path, cache)
        try:
            self._check(self._read_config_data(path))
            self._populate(self._servers(path, may_be_cached=cache))
        except Failure as error:
            raise AnsibleParserError(str(error)) from None

    def _populate(self, servers: list[dict[str, Any]]) -> None:
        static_hosts, static_groups = self._static_names()
        own_groups = {_as_stored(name) for server in servers for name in self._own_groups(server)}
        own_groups |= set(map(self._sanitize_group_name, self.get_option("groups")))
        # A pattern that names both a group and a host means the group, and so does setting a variable.
        taken = dict.fromkeys([*self.inventory.groups, *own_groups], "a group")
        added = self._add_hosts(servers, taken | dict.fromkeys(static_hosts, "an earlier source's host"))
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
        with concerning("server_filters"):
            filters.check(self.get_option("server_filters"))
        if "hostname_template" in config and "{{" not in str(config["hostname_template"]):
            raise InvalidInput('hostname_template must be a template, such as "{{ openstack.name }}.example.org".')
        if "hostname_template" in config and self.get_option("inventory_hostname") == "uuid":
            raise InvalidInput("Give either hostname_template or `inventory_hostname: uuid`.")
        if sdk.IMPORT_ERROR:
            raise Failure(f"Install openstacksdk for the Python that runs Ansible: {sdk.IMPORT_ERROR}.")

    def _servers(self, path: str, *, may_be_cached: bool) -> list[dict[str, Any]]:
        selection = Selection(**{field.name: self.get_option(field.name) for field in fields(Selection)})
        reading = Reading(selection, RunCache(_core.run_directory()))  # the playbook's tasks need not log in again
        named, file = self.get_option("only_clouds"), self._clouds_file(Path(path).parent)
        regions = reading.configured(named or list_clouds(file), file)
        is_cached = self.get_option("cache") and not reading.problems
        key = is_cached and f"{self.get_cache_key(path)}_{_fingerprint(reading, regions)}"
        if key and may_be_cached and (cached := self._cache.get(key)):
            return list(json.loads(cached))
        servers = reading.servers(regions, are_named=bool(named))
        if reading.problems and self.get_option("fail_on_errors"):
            raise Failure(joined(reading.problems, "\n"))
        for warning in (*reading.warnings, *(f"{problem} Its servers are left out." for problem in reading.problems)):
            display.warning(warning)
        text = json.dumps(servers)  # as one text, it comes back from any cache plugin just as it went in
        if key and not reading.problems:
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

    def _add_hosts(self, servers: list[dict[str, Any]], taken: dict[str, str]) -> list[tuple[str, dict[str, Any]]]:
        """The servers that became hosts, with the names that they got. Two clouds may list the same one."""
        option, added = self.get_option, []
        wanted = {server["id"]: self._wanted_name(server) for server in servers}
        # Another source of this plugin may have given a name to another server.
        ids = {name: key for key, name in wanted.items()}
        earlier = (host for name, host in self.inventory.hosts.items() if name in ids and name not in taken)
        rivals = [host.name for host in earlier if host.vars["openstack"]["id"] != ids[host.name]]
        obstacles = hosts.name_obstacles(servers, wanted, taken | dict.fromkeys(rivals, "an earlier source's server"))
        for server in servers:
            if server["access_ipv4"] or server["access_ipv6"] or option("show_all"):
                host = wanted[server["id"]]
                if host != server["id"] and server["id"] in obstacles:
                    display.warning(
                        f"Server {server['id']} goes by its id and not by {quoted(host)}, as "
                        f"{obstacles[server['id']]}. Rename it, or build other names with `hostname_template`."
                    )
                    host = server["id"]
                added.append((host, server))
                self.inventory.add_host(host)
                variables = self._variables(server)
                for name, value in variables.items():
                    self.inventory.set_variable(host, str(name), value)
                self._set_composite_vars(option("compose"), variables, host, strict=option("strict"))
        return added

    def _wanted_name(self, server: dict[str, Any]) -> str:
        if not (template := self.get_option("hostname_template")):
            return str(server["id" if self.get_option("inventory_hostname") == "uuid" else "name"])
        self.templar.available_variables = self._variables(server)
        try:
            name = self.templar.template(template)
        except AnsibleError as error:
            raise InvalidInput(f"hostname_template fails for server {quoted(server['name'])}: {error}") from None
        if isinstance(name, (Mapping, list)):
            raise InvalidInput(f"hostname_template must give text, but gives {quoted(name)}.")
        return "".join(str("" if name is None else name))  # plain text, whatever Ansible has marked it as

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


def _fingerprint(reading: Reading, regions: list[dict[str, Any]]) -> str:
    """Keeps one file from serving what it cached under other options, or for another URL, user or project."""
    text = json.dumps(
        [vars(reading.selection), regions, list(map(reading.target, regions))], sort_keys=True, default=str
    )
    return hashlib.sha256(text.encode()).hexdigest()[:12]
