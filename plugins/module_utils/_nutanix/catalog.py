# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
# Written by `make generate`.
"""Every kind and query of this cloud, each imported when it is first used."""

from __future__ import annotations

from typing import Any

from .._engine.registry import Registration


def _nutanix_cluster() -> Any:
    from .cluster.pools import Cluster

    return Cluster()


def _nutanix_cluster_claim() -> Any:
    from .cluster.pools import ClusterClaim

    return ClusterClaim()


def _nutanix_cluster_claim_info() -> Any:
    from .cluster.pools import ClusterClaimInfo

    return ClusterClaimInfo()


def _nutanix_cluster_info() -> Any:
    from .cluster.pools import ClusterInfo

    return ClusterInfo()


def _nutanix_cluster_pool() -> Any:
    from .cluster.pools import ClusterPool

    return ClusterPool()


def _nutanix_cluster_pool_info() -> Any:
    from .cluster.pools import ClusterPoolInfo

    return ClusterPoolInfo()


def _nutanix_machine_pool() -> Any:
    from .cluster.pools import MachinePool

    return MachinePool()


def _nutanix_machine_pool_info() -> Any:
    from .cluster.pools import MachinePoolInfo

    return MachinePoolInfo()


def _cluster_record() -> Any:
    from .cluster.record import ClusterRecord

    return ClusterRecord()


def _gpu() -> Any:
    from .infrastructure.gpu import Gpu

    return Gpu()


def _prism_element() -> Any:
    from .infrastructure.prism_element import PrismElement

    return PrismElement()


def _storage_container() -> Any:
    from .infrastructure.storage_container import StorageContainer

    return StorageContainer()


def _subnet() -> Any:
    from .infrastructure.subnet import Subnet

    return Subnet()


def _nutanix_cloud_info() -> Any:
    from .overview.cloud_info import CloudInfo

    return CloudInfo()


def _category() -> Any:
    from .prism.category import Category

    return Category()


def _project() -> Any:
    from .prism.project import Project

    return Project()


def _image() -> Any:
    from .vmm.image import Image

    return Image()


def _machine() -> Any:
    from .vmm.machine import Machine

    return Machine()


def _sharing() -> Any:
    from .vmm.sharing import Sharing

    return Sharing()


KINDS = {
    "nutanix_cluster": Registration(_nutanix_cluster),
    "nutanix_cluster_claim": Registration(_nutanix_cluster_claim),
    "nutanix_cluster_pool": Registration(_nutanix_cluster_pool),
    "nutanix_machine_pool": Registration(
        _nutanix_machine_pool,
        surveyed=True,
        stray_on=("category", "gpu", "image", "prism_element", "project", "storage_container", "subnet"),
    ),
    "cluster_record": Registration(_cluster_record),
    "gpu": Registration(_gpu),
    "prism_element": Registration(_prism_element),
    "storage_container": Registration(_storage_container),
    "subnet": Registration(_subnet),
    "category": Registration(_category, surveyed=True),
    "project": Registration(_project),
    "image": Registration(_image),
    "machine": Registration(_machine, surveyed=True, stray_on=("category", "gpu", "image", "prism_element", "project", "storage_container", "subnet")),
    "sharing": Registration(_sharing),
}
QUERIES = {
    "nutanix_cluster_claim_info": Registration(_nutanix_cluster_claim_info),
    "nutanix_cluster_info": Registration(_nutanix_cluster_info),
    "nutanix_cluster_pool_info": Registration(_nutanix_cluster_pool_info),
    "nutanix_machine_pool_info": Registration(_nutanix_machine_pool_info),
    "nutanix_cloud_info": Registration(_nutanix_cloud_info),
}
