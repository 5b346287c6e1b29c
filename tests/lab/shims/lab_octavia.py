"""Octavia's own noop drivers, with a real VIP port and an optional delay."""

import os
import time
from contextlib import suppress
from functools import cache
from pathlib import Path

import sqlalchemy
from octavia.amphorae.drivers.noop_driver import driver as amphora
from octavia.compute.drivers.noop_driver import driver as compute
from octavia.network.base import SubnetNotFound
from octavia.network.drivers.neutron import allowed_address_pairs
from octavia.network.drivers.noop_driver import driver as network

HOME = Path(os.environ["PLUMBLINE_LAB_HOME"])
_URL = f"sqlite:///{HOME}/data/octavia/noop.db"


def _engine(_url, **options):
    """The noop drivers hard-code a file in /tmp: keep it in the lab."""
    return sqlalchemy.create_engine(_URL, connect_args={"timeout": 60}, poolclass=sqlalchemy.NullPool, **options)


network.create_engine = compute.create_engine = _engine
Compute = compute.NoopComputeDriver


@cache
def _network_of(subnet_id):
    """None for a subnet that the noop driver made up."""
    with suppress(SubnetNotFound):
        return allowed_address_pairs.AllowedAddressPairsDriver().get_subnet(subnet_id).network_id
    return None


class Network(network.NoopNetworkDriver):
    """For the worker. The API made the VIP port in Neutron, so delete it there."""

    def deallocate_vip(self, vip):
        allowed_address_pairs.AllowedAddressPairsDriver().deallocate_vip(vip)

    def get_subnet(self, subnet_id, context=None):
        """The noop driver guesses the network, and then fails to delete the last member that names the VIP's subnet."""
        subnet = super().get_subnet(subnet_id)
        subnet.network_id = _network_of(subnet_id) or subnet.network_id
        return subnet


class Amphora(amphora.NoopAmphoraLoadBalancerDriver):
    """Each config push takes the seconds written in the lab's lb_delay file, and obeys its load balancer's own file."""

    def update(self, loadbalancer):
        with suppress(OSError, ValueError):
            time.sleep(float((HOME / "lb_delay").read_text()))
        with suppress(OSError, ValueError):
            order = (HOME / "lb_faults" / loadbalancer.id).read_text()
            if order == "fail":
                raise RuntimeError("the lab was told to fail this change")
            time.sleep(float(order))
        return super().update(loadbalancer)
