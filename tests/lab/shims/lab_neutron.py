"""Neutron drivers that report what agents would (ports bound, floating IPs up) and publish no DNS records."""

import os

from neutron.services.externaldns.driver import ExternalDNSService
from neutron_lib.callbacks import events, registry, resources
from neutron_lib.plugins import directory
from neutron_lib.plugins.ml2 import api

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


class BindEverything(api.MechanismDriver):
    def initialize(self):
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
