"""A stand-in for AWX's scheduler, which needs Kubernetes. Credential injection and ansible-runner are AWX's own."""

import json
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

import yaml
from awx_plugins.credentials.injectors import openstack as inject_openstack
from awx_plugins.interfaces._temporary_private_api import ManagedCredentialType
from awx_plugins.interfaces._temporary_private_container_api import CONTAINER_ROOT
from awx_plugins.interfaces._temporary_private_credential_api import Credential
from awx_plugins.interfaces._temporary_private_inject_api import inject_credential

from tests.support.playbook import BIN, ROOT, Ansible

EXAMPLE = ROOT / "examples/awx"


class _Loader(yaml.SafeLoader):
    yaml_constructors = yaml.SafeLoader.yaml_constructors | {"!unsafe": yaml.SafeLoader.construct_scalar}


class _UnsafeDumper(yaml.SafeDumper):
    yaml_representers = yaml.SafeDumper.yaml_representers | {
        str: lambda dumper, text: dumper.represent_scalar("!unsafe", text)
    }


def _configuration(name):
    return yaml.load((EXAMPLE / f"configuration/{name}.yml").read_text(), _Loader)


CREDENTIAL_TYPES = {each["name"]: each for each in _configuration("credential_types")["credential_types"]}
TEMPLATES = {each["name"]: each for each in _configuration("job_templates")["job_templates"]}
WORKFLOW = _configuration("workflow")["workflow"]
NODES = {each["identifier"]: each for each in WORKFLOW["workflow_nodes"]}


def built_in_credential(cloud):
    """AWX's OpenStack credential, filled in from an entry of clouds.yaml."""
    auth = cloud["auth"]
    inputs = {"host": auth["auth_url"], "project": auth["project_name"], "domain": auth["user_domain_name"]}
    credential = Credential(inputs | {key: auth[key] for key in ("username", "password")})
    return lambda environment, directory: inject_openstack(credential, environment, directory)


def custom_credential(name, **inputs):
    described = CREDENTIAL_TYPES[name]
    assert set(described["inputs"]["required"]) <= set(inputs) <= {each["id"] for each in described["inputs"]["fields"]}
    kind = ManagedCredentialType(
        namespace="", **{key: described[key] for key in ("name", "kind", "inputs", "injectors")}
    )
    return lambda environment, directory: inject_credential(kind, Credential(inputs), environment, {}, [], directory)


@dataclass(frozen=True)
class Job:
    status: str
    artifacts: dict
    output: str
    stats: dict  # the recap
    returned: str  # all that the execution node sent back
    project: Path  # the job's working directory on the node


class Awx:
    """The example's project and job templates, with an inventory whose hosts are all in its group `fleet`."""

    def __init__(self, directory, hosts, credential):
        self.directory, self.hosts, self.credential = directory, hosts, credential
        self.jobs = []

    def launch(self, name, variables=None, verbosity=0, workflow=None):
        """Run a job template, and return a job for each slice."""
        template, names = TEMPLATES[name], sorted(self.hosts)
        survey = template.get("survey_spec", {"spec": []})["spec"]
        given = {each["variable"]: each["default"] for each in survey if "default" in each} | (variables or {})
        count = min(template.get("job_slice_count", 1), len(names))
        given |= {"awx_job_template_name": name}
        if count > 1:  # AWX runs the slices in a workflow of their own
            given |= {"awx_workflow_job_name": name}
        elif workflow:
            given |= {"awx_workflow_job_name": workflow}
        return [self._run(template, names[offset::count], given, verbosity) for offset in range(count)]

    def run_workflow(self, approve):
        """Return the jobs of each node that ran, and whether a failure was left unhandled."""
        ran, failed, pending = {}, False, [(next(iter(NODES)), {})]
        while pending:
            identifier, artifacts = pending.pop(0)
            template, edges = NODES[identifier]["unified_job_template"], NODES[identifier].get("related", {})
            is_approval = template["type"] == "workflow_approval"
            jobs = ran[identifier] = (
                [] if is_approval else self.launch(template["name"], artifacts, workflow=WORKFLOW["name"])
            )
            passed = approve if is_approval else all(job.status == "successful" for job in jobs)
            following = edges.get("always_nodes", []) + edges.get("success_nodes" if passed else "failure_nodes", [])
            failed |= not passed and not following
            for job in jobs:
                artifacts = artifacts | job.artifacts
            pending += [(node["identifier"], artifacts) for node in following]
        return ran, failed

    def _run(self, template, names, given, verbosity):
        number = len(self.jobs) + 1
        control, node, back = (self.directory / f"job{number}" / place for place in ("control", "node", "back"))
        files = Ansible(control)
        shutil.copytree(EXAMPLE / "project", control / "project")
        inventory = yaml.safe_load((EXAMPLE / "project/inventory.yml").read_text())
        inventory["fleet"]["hosts"] = {name: self.hosts[name] for name in names}
        files.write("inventory/hosts.yml", inventory)
        # AWX trusts only the template's own variables to hold Jinja.
        trusted = {key: value for key, value in template.get("extra_vars", {}).items() if key not in given}
        untrusted = yaml.dump(given, Dumper=_UnsafeDumper, default_flow_style=False) if given else ""
        files.write("env/extravars", yaml.safe_dump(trusted | {"awx_job_id": number}) + untrusted)
        injected = {}
        if template.get("credentials"):
            self.credential(injected, str(control))
        # No container mounts the job's directory here.
        files.write("env/envvars", {key: path.replace(CONTAINER_ROOT, str(node), 1) for key, path in injected.items()})
        environment = {key: value for key, value in files.environment.items() if not key.startswith("OS_")}

        def runner(*arguments, stream=b""):
            command = [BIN / "ansible-runner", *map(str, arguments)]
            return subprocess.run(command, input=stream, stdout=subprocess.PIPE, env=environment, check=False).stdout

        options = ["--forks", template.get("forks", 5), *["-v"] * verbosity]
        options += ["--cmdline=--diff"] if template.get("diff_mode") else []
        sent = runner("transmit", control, "--playbook", template["playbook"], *options)
        shutil.rmtree(control)  # The node has only what was sent.
        answer = runner("worker", "--private-data-dir", node, stream=sent)
        back.mkdir()
        runner("process", back, stream=answer)

        events = [json.loads(file.read_text()) for file in back.glob("artifacts/**/job_events/*.json")]
        events.sort(key=lambda event: event["counter"])
        stats = next((event["event_data"] for event in events if event["event"] == "playbook_on_stats"), {})
        statuses = b"".join(line for line in answer.splitlines() if line.startswith(b'{"status"'))
        returned = statuses + b"".join(file.read_bytes() for file in back.rglob("*") if file.is_file())
        job = Job(
            status=next(back.glob("artifacts/**/status")).read_text(),
            artifacts=stats.get("artifact_data", {}),
            output="\n".join(event["stdout"] for event in events),
            stats=stats,
            returned=returned.decode(errors="replace"),
            project=node / "project",
        )
        self.jobs.append(job)
        return job
