"""The scenario names compute1 in nova_ha_metrics_from. A real Prometheus runs there with the example's files."""

import json
import re
import shlex

import pytest

from tests.controller import cluster
from tests.controller.deployment import ROOT, eventually

PORTS = ("8405", "9104", "15692")
START = (
    "systemd-run --unit=test-prometheus --collect --working-directory=/run/test-prometheus "
    "prometheus --config.file=prometheus.yml --storage.tsdb.path=data --web.listen-address=127.0.0.1:9091"
)


@pytest.fixture(scope="module")
def ask(cloud):
    install = "apt-get update && DEBIAN_FRONTEND=noninteractive apt-get install --yes prometheus"
    cloud.shell("compute1", f"{install} && systemctl disable --now prometheus && mkdir -p /run/test-prometheus")
    for name in ("prometheus.yml", "alerts.yml"):
        text = re.sub(r"(_interval|for): \w+", r"\1: 2s", (ROOT / "examples/nova-ha" / name).read_text())
        cloud.shell("compute1", f"printf %s {shlex.quote(text)} > /run/test-prometheus/{name}")
    cloud.shell("compute1", START)

    def query(expression):
        command = [
            "curl",
            "--fail",
            "--silent",
            "--data-urlencode",
            f"query={expression}",
            "127.0.0.1:9091/api/v1/query",
        ]
        return [row["metric"] for row in json.loads(cloud.shell("compute1", shlex.join(command)))["data"]["result"]]

    yield query
    cloud.shell("compute1", "systemctl stop test-prometheus; rm -r /run/test-prometheus")


def firing(ask):
    return {alert["alertname"] for alert in ask('ALERTS{alertstate="firing"}')}


def test_only_the_named_host_may_read_the_endpoints(cloud):
    def statuses(host):
        urls = f"http://{cloud.controllers[0].address('internal')}:{{{','.join(PORTS)}}}/metrics"
        return cloud.shell(
            host, f"curl --silent --connect-timeout 2 -o /dev/null --write-out '%{{http_code}} ' '{urls}'; :"
        )

    assert statuses("compute1").split() == ["200"] * 3
    assert statuses("compute2").split() == ["000"] * 3
    rows = cloud.shell("ctl1", "ss --listening --tcp --numeric --no-header").splitlines()
    listeners = [row.split()[3].rsplit(":", 1) for row in rows]
    assert {address for address, port in listeners if port in PORTS} == {cloud.controllers[0].address("internal")}


def test_a_healthy_cloud_has_every_metric_of_the_rules_and_no_alert(ask):
    eventually("nine endpoints", lambda: len(ask("up == 1")) == 9, 120)
    for name in set(
        re.findall(r"\b(?:haproxy|mysql|rabbitmq)_\w+", (ROOT / "examples/nova-ha/alerts.yml").read_text())
    ):
        assert len({metric["instance"] for metric in ask(name)}) == 3, name
    eventually("no alert", lambda: not ask("ALERTS"), 60)


def test_stopped_members_and_backends_raise_their_alerts(cloud, ask):
    stopped = {"ctl2": "placement-api", "ctl3": "placement-api mariadb rabbitmq-server"}
    try:
        for host, units in stopped.items():
            cloud.shell(host, f"systemctl stop {units}")
        wanted = {"EndpointDown", "BackendDown", "ApiAtRisk", "DatabaseAtRisk", "QueueAtRisk"}
        eventually("the alerts", lambda: firing(ask) == wanted, 120)
    finally:
        for host, units in stopped.items():
            cloud.shell(host, f"systemctl start {units}")
    cluster.await_whole(cloud)
    eventually("no alert", lambda: not firing(ask), 120)
