"""Module results to make reports from."""

import uuid

from ansible_collections.plumbline.cloud.plugins.plugin_utils._report.findings import Findings

AWKWARD_NAMES = [
    "<script>document.title='ran'</script>",
    '"><img src=x onerror=alert(1)>',
    "</title></text></svg>]]><!--",
    "{{ 7 * 7 }} {% raw %}",
    "a&amp;b",
    "nul\x00 escape\x1b[31m \ufffe \u202eright",
    "lone \ud800 surrogate",
    "two\nlines",
    "\u65e5\u672c\u8a9e" * 30,
    "W" * 20000,
    "",
]
OPEN_PORT = "Found: tcp/5432 from 0.0.0.0/0. Declared: none."
NEVER_SHRINKS = "A volume never shrinks. Declare its new size."
TIERS = {"web": (8, (22, 80, 443, 9100)), "api": (4, (22, 8080, 9100)), "db": (3, (22, 5432, 9100))}


def node(kind, name, id="", depends_on=(), refers_to=()):
    return {
        "kind": kind,
        "name": name,
        "id": str(uuid.uuid5(uuid.NAMESPACE_OID, ascii((kind, name)))) if id == "" else id,
        "depends_on": list(depends_on),
        "refers_to": [{"kind": kind, "name": name} for kind, name in refers_to],
    }


def change(entry, action="update", **fields):
    sides = {name: {"before": before, "after": after} for name, (before, after) in fields.items()}
    return {"kind": entry["kind"], "name": entry["name"], "id": entry["id"], "action": action, "fields": sides}


def worded(entry, *summary, action="update", risk=None, advice=None, **fields):
    words = {"summary": list(summary), "risk": risk, "advice": advice}
    return change(entry, action, **fields) | {key: value for key, value in words.items() if value}


def report_of(*results, **options):
    findings = Findings()
    for result in results:
        findings.add_plan(result)
    return findings.report("shop", **options)


def _application(app, graph):
    def add(kind, name, *parents):
        graph.append(node(kind, name, depends_on=parents))
        return len(graph) - 1

    key, network = add("keypair", app), add("network", app)
    subnet = add("subnet", app, network)
    router = add("router", app, subnet)
    add("server_group", app)
    servers = {}
    for tier, (count, ports) in TIERS.items():
        group = add("security_group", f"{app}-{tier}")
        for port in ports:
            add("security_group_rule", f"{app}-{tier} tcp/{port}", group)
        servers[tier] = [add("server", f"{app}-{tier}{i}", key, network, subnet, group) for i in range(count)]
    for i, server in enumerate(servers["db"]):
        add("server_volume", f"{app}-data{i}", server, add("volume", f"{app}-data{i}"))
    for i, server in enumerate(servers["web"][:2]):
        add("floating_ip", f"{app}-web{i}", server, router)
    balancer = add("loadbalancer", app, subnet)
    for tier in ("web", "api"):
        pool = add("lb_pool", f"{app}-{tier}", add("lb_listener", f"{app}-{tier}", balancer))
        add("lb_health_monitor", f"{app}-{tier}", pool)
        for i in range(TIERS[tier][0]):
            add("lb_member", f"{app}-{tier}{i}", pool)


def estate(applications=1):
    """Sixty resources an application. The first application has drifted in every way that there is."""
    graph = []
    for number in range(1, applications + 1):
        _application(f"app{number}", graph)
    named = {(entry["kind"], entry["name"]): entry for entry in graph}
    rule = named["security_group_rule", "app1-web tcp/443"]
    rule["id"] = None
    return {
        "graph": graph,
        "changes": [
            change(named["subnet", "app1"], dns_nameservers=(["10.0.0.2", "8.8.8.8"], ["10.0.0.2", "10.0.0.3"])),
            change(rule, "create", protocol=(None, "tcp"), port_range_min=(None, 443)),
            change(
                named["server", "app1-web3"],
                metadata=({"tier": "db", "owner": "shop", "debug": "1"}, {"tier": "web", "owner": "shop"}),
                security_groups=(["app1-web", "default"], ["app1-web"]),
            ),
            change(named["volume", "app1-data1"], "replace", size=(2, 1)),
            change(named["lb_member", "app1-api2"], weight=(0, 1)),
            change(node("server", "app1-web8"), "delete", flavor=("m1.tiny", None)),
        ],
        "unmanaged": [{"kind": "volume", "name": "scratch", "id": node("volume", "scratch")["id"]}],
        "unchecked": [{"kind": "server", "name": "app1-db0", "field": "userdata", "reason": "cannot be read back"}],
    }


def meddled(applications=1):
    """Five findings an application, the mildest first. A server is in two lists, and so is a stray rule."""
    graph = estate(applications)["graph"]
    named = {(entry["kind"], entry["name"]): entry for entry in graph}
    changes, undeclared, unmanaged = [], [], []
    for app in (f"app{number}" for number in range(1, applications + 1)):
        server, rule = named["server", f"{app}-web1"], node("security_group_rule", f"{app}-api tcp/5432")
        listener = worded(named["lb_listener", f"{app}-api"], "Two listeners have this name.", risk="endangers")
        changes += [
            worded(named["subnet", app], "enable_dhcp: Found: false. Declared: true.", enable_dhcp=(False, True)),
            worded(server, "tags: Found: debug. Declared: none.", tags=(["debug"], [])),
            listener | {"blockers": ["Two listeners have this name."]},
        ]
        undeclared += [
            worded(named["volume", f"{app}-data0"], "size: Found: 2. Declared: 1.", advice=NEVER_SHRINKS, size=(2, 1)),
            worded(server, "power: Found: stopped. Declared: running.", risk="endangers", power=("stopped", "running")),
            worded(rule, OPEN_PORT, action="delete", risk="exposes", port_range_min=(5432, None)),
        ]
        unmanaged += [{key: each[key] for key in ("kind", "name", "id")} for each in (rule, node("volume", app))]
    unchecked = [
        {"kind": "server", "name": entry["name"], "field": "availability_zone", "reason": "the cloud chose it"}
        for entry in graph
        if entry["kind"] == "server"
    ]
    unchecked.append({"kind": "keypair", "name": "app1", "field": None, "reason": "it belongs to another user"})
    lists = {"changes": changes, "undeclared": undeclared, "unmanaged": unmanaged, "unchecked": unchecked}
    return {"graph": graph, **lists}


def only_undeclared():
    return meddled() | {"changes": []}


def awkward():
    """Every awkward name in every place where a report shows text."""
    graph = [node(name or "port", name, depends_on=[0] if i else []) for i, name in enumerate(AWKWARD_NAMES)]
    return {
        "graph": graph,
        "changes": [change(each, **{each["name"]: ([each["name"]], {each["name"]: each["name"]})}) for each in graph],
        "undeclared": [
            worded(each, name, f"{name}: Found: {name}. Declared: {name}.", advice=f"Undo {name}")
            for each, name in zip(graph, AWKWARD_NAMES, strict=True)
        ],
        "unmanaged": [{"kind": name, "name": name, "id": name} for name in AWKWARD_NAMES],
        "unchecked": [{"kind": name, "name": name, "field": name, "reason": name} for name in AWKWARD_NAMES],
    }
