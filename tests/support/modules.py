"""Calls the collection's modules directly, which takes milliseconds where ansible-playbook takes seconds."""

import copy
import importlib

from ansible_collections.plumbline.cloud.plugins.module_utils._ansible.module import Context
from ansible_collections.plumbline.cloud.plugins.module_utils._ansible.references import reference_word
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.run_cache import RunCache
from ansible_collections.plumbline.cloud.plugins.module_utils._engine.schema.templates import Attribute

REFERENCE_KEY = "of the tests"


def ref(kind, name, attribute):
    """What the lookup of that name returns."""
    return reference_word(Attribute(kind, name, attribute), REFERENCE_KEY)


def load_module(name):
    return importlib.import_module(f"ansible_collections.plumbline.cloud.plugins.modules.{name}").MODULE


class Modules:
    """One playbook run's worth of tasks against one cloud, given as an entry of clouds.yaml."""

    load = staticmethod(load_module)

    def __init__(self, cloud, directory):
        self.cloud = cloud
        self.directory = directory
        self.warnings = []
        self.progress = []
        self.defaults = {"timeout": 900}  # so that a slow machine fails no test

    @property
    def connection(self):
        return {"cloud": self.cloud} if self.cloud else {}

    def through(self, proxy):
        cloud = copy.deepcopy(self.cloud)
        cloud["auth"]["auth_url"] = proxy.auth_url
        return Modules(cloud, self.directory)

    def attempt(self, module_name, /, check_mode=False, **options):
        """The result, failed or not. A crash is never an acceptable one."""
        module = self.load(module_name)
        defaults = {name: value for name, value in self.defaults.items() if name in module.argument_spec}
        arguments = copy.deepcopy(self.connection | defaults | options)
        if refusal := module.refusal(arguments):
            return {"failed": True, "changed": False, "msg": refusal}
        context = Context(
            check_mode,
            RunCache(str(self.directory)),
            self.warnings.append,
            self.progress.append,
            reference_key=REFERENCE_KEY,
        )
        result = module.run(arguments, context)
        assert "exception" not in result, result["exception"]
        return result

    def run(self, module_name, /, **options):
        result = self.attempt(module_name, **options)
        assert not result.get("failed"), result["msg"]
        return result

    def check(self, module_name, /, **options):
        return self.run(module_name, check_mode=True, **options)

    def refuses(self, module_name, /, **options):
        """The message of a task that must fail without changing anything."""
        result = self.attempt(module_name, **options)
        assert result.get("failed"), result
        assert not result["changed"], result
        return result["msg"]

    def is_blocked(self, module_name, /, **options):
        """The message of a task that must be refused before any write, for the reasons that check mode shows."""
        warned = len(self.warnings)
        blockers = self.check(module_name, **options)["blockers"]
        assert blockers
        assert all(any(one in warning for warning in self.warnings[warned:]) for one in blockers)
        del self.warnings[warned:]
        message = self.refuses(module_name, **options)
        assert message == "\n".join(blockers)
        return message

    def keeps(self, module_name, /, **options):
        return self.is_blocked(module_name, state="absent", **options)

    def run_all(self, *entries):
        """Run entries such as {"network": {"name": "a"}} one task after another."""
        return [self.run(name, **options) for entry in entries for name, options in entry.items()]


def summary(result):
    """What a result says was done, or would be, without the ids that only a real run knows."""
    return sorted((one["kind"], one["name"], one["action"], sorted(one["fields"])) for one in result["changes"])
