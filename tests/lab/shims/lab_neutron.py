"""Neutron drivers that report what agents would (ports bound, floating IPs up), and enforce and publish nothing."""

import os

from neutron.services.externaldns.driver import ExternalDNSService
from neutron.services.qos import qos_plugin
from neutron.services.segments import plugin as segments_plugin
from neutron.services.trunk.drivers import base as trunk_base
from neutron_lib.callbacks import events, registry, resources
from neutron_lib.plugins import directory
from neutron_lib.plugins.ml2 import api
from neutron_lib.services.qos import base as qos_base
from neutron_lib.services.qos import constants as qos_constants

NAME_SERVERS = os.environ.get("LAB_NAME_SERVERS", "").split()


def _report_floating_ip(resource, event, trigger, payload):
    address = payload.latest_state
    directory.get_plugin("L3_ROUTER_NAT").update_floatingip_status(
        payload.context, address["id"], "ACTIVE" if address.get("port_id") else "DOWN"
    )


def _add_name_servers(resource, event, trigger, payload):
    """Some providers do this, though Neutron has no setting for it."""
    subnet = payload.latest_state
    if subnet["ip_version"] == 4 and not isinstance(subnet.get("dns_nameservers"), list):
        subnet["dns_nameservers"] = NAME_SERVERS.copy()


class _Trunks(trunk_base.DriverBase):
    """Like OVN's driver, it needs no agent and takes a port that is bound already."""

    is_loaded = True

    def __init__(self):
        super().__init__("lab", ("ovs",), ("vlan",), can_trunk_bound_port=True)


class _EveryQosRule(qos_base.DriverBase):
    def __init__(self):
        super().__init__("lab", ("ovs",), ("normal",), {name: {} for name in qos_constants.VALID_RULE_TYPES})

    def is_rule_supported(self, rule):
        return True


def _spare_every_port():
    """Two plugins read each new port again, to no purpose here, and Neutron sets the lab's pace."""
    # This driver takes every rule, so the check cannot fail.
    qos_plugin.QoSPlugin._validate_create_port_callback = lambda *args, **kwargs: None
    # It tells Nova and Placement which hosts reach a segment, and without agents none does.
    segments_plugin.NovaSegmentNotifier = object


class BindEverything(api.MechanismDriver):
    def initialize(self):
        self._service_drivers = _Trunks(), _EveryQosRule()  # Each registers itself when its plugin loads.
        _spare_every_port()
        for event in (events.AFTER_CREATE, events.AFTER_UPDATE):
            registry.subscribe(_report_floating_ip, resources.FLOATING_IP, event)
        if NAME_SERVERS:
            registry.subscribe(_add_name_servers, resources.SUBNET, events.BEFORE_CREATE)

    @property
    def connectivity(self):
        return "l2"

    def bind_port(self, context):
        context.set_binding(context.segments_to_bind[0][api.ID], "ovs", {"port_filter": True}, status="ACTIVE")


class PublishNothing(ExternalDNSService):
    """Without an external DNS driver, Neutron accepts a floating IP's dns_name and dns_domain and then drops them."""

    def create_record_set(self, context, dns_domain, dns_name, records):
        pass

    def delete_record_set(self, context, dns_domain, dns_name, records):
        pass
