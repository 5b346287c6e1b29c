# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What a reader of a report or an export should meet first."""

from __future__ import annotations

# Kinds and fields that decide who can reach or use something.
EXPOSING = frozenset({
    "security_group_rule", "floating_ip", "role_assignment", "compute_flavor_access",
    "volume_type_access", "image_member", "lb_listener", "lb_member",
    "lb_l7policy", "recordset", "security_group_rules", "security_groups", "stateful", "port_security_enabled",
    "is_port_security_enabled", "allowed_address_pairs", "port_settings", "nics", "routes", "host_routes",
    "dns_nameservers", "interfaces", "shared", "external", "shared_with", "is_shared",
    "neutron_rbac_policy", "port_forwarding", "router_interface", "addresses", "sub_ports",
    "network_port", "internal_ip",
    "floating_ips", "floating_ip_pools", "allowed_cidrs", "members", "client_authentication", "tls_enabled",
    "tls_versions", "tls_ciphers", "visibility", "read_ACL", "write_ACL", "temp_url_key", "temp_url_key_2",
    "sync_to", "offered_for_transfer", "records", "server", "port", "router", "key_name",
    "group_assignment", "application_credential", "remote_ids", "mapping",
    "share_access", "access_level",
})  # fmt: skip
# Fields that decide whether something serves, or keeps its data.
ENDANGERING = frozenset({
    "power_state", "admin_state_up", "is_admin_state_up", "is_enabled", "enabled", "is_active", "weight",
    "default_pool", "network", "gateway_ip", "is_dhcp_enabled", "enable_snat", "terminate_volume", "volumes",
    "protect", "is_protected", "stock_rules", "disabled_interfaces", "has_interface",
})  # fmt: skip
# From the ground up, as a person would write a stack.
KIND_ORDER = (
    "address_scope", "subnet_pool", "qos_policy", "network", "network_segment", "subnet", "router", "router_interface",
    "address_group", "security_group", "security_group_rule", "neutron_rbac_policy", "port", "trunk",
    "keypair", "server_group",
    "image", "volume", "volume_snapshot", "volume_backup",
    "object_container", "object", "server", "machine_pool", "server_volume",
    "floating_ip", "port_forwarding",
    "dns_zone", "recordset", "secret", "secret_container",
    "lb_flavor_profile", "lb_flavor", "loadbalancer", "lb_listener", "lb_pool", "lb_member",
    "lb_health_monitor", "lb_l7policy", "lb_l7rule", "share_network", "share", "share_access",
    "stack", "coe_cluster_template", "coe_cluster",
)  # fmt: skip
