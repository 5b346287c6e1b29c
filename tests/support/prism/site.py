"""The stand-in for Prism Central as the pools' lifecycle tests see it."""

import re

from tests.support.sites import Machine, Site

from .api import HOST_MEMORY
from .modules import DOMAIN, TEMPLATE

STARTING = "plumbline.starting"


class NutanixSite(Site):
    prefix = "nutanix_"
    template = TEMPLATE
    changed_template, changed_field = TEMPLATE | {"sockets": 2}, "sockets"
    user_data = "user_data"
    zone_names = ("pe-a", "pe-b")
    zones = {"failure_domains": [DOMAIN | {"prism_element": name} for name in zone_names]}  # noqa: RUF012
    one_zone = {"failure_domains": [DOMAIN]}  # noqa: RUF012

    def __init__(self, modules, prism):
        super().__init__(modules)
        self.prism, self._first_categories = prism, set(prism.category_names())

    def machines(self):
        return [
            Machine(vm["extId"], vm["name"], self.prism.clusters[vm["cluster"]["extId"]]["name"], self._state(vm))
            for vm in sorted(self.prism.vms.values(), key=lambda vm: vm["name"])
        ]

    def _state(self, vm):
        if vm.get("powerState") == "OFF":
            is_starting = any(name.startswith(f"{STARTING}:") for name in self.prism.category_names(vm))
            return "failed" if is_starting else "stopped"
        return "running" if vm.get("powerState") == "ON" else "unknown"

    def leftovers(self):
        return sorted(
            {machine.name for machine in self.machines()} | set(self.prism.category_names()) - self._first_categories
        )

    def add_stranger(self, name):
        self.prism.add_vm(name)

    def fail(self, machine):
        """As if it had never been powered on."""
        vm = self.prism.vms[machine.id]
        (mark,) = (
            one
            for one in self.prism.categories.values()
            if one["key"] == STARTING and machine.name.startswith(f"{one['value']}-")
        )
        vm |= {"powerState": "OFF", "categories": [*vm["categories"], {"extId": mark["extId"]}]}

    def publish_image(self):
        for former in [key for key, image in self.prism.images.items() if image["name"] == "monthly"]:
            del self.prism.images[former]
        self.prism.add_image("monthly")
        return "monthly", self.prism.images.named("monthly")["extId"]

    def image_ids(self):
        descriptions = (self.prism.vms[machine.id]["description"] for machine in self.machines())
        return [re.search(r"plumbline\.image=(\S+)", text)[1] for text in descriptions]

    def failing_template(self):
        return TEMPLATE | {"memory_mib": (HOST_MEMORY >> 20) + 1}
