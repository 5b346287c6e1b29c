from itertools import combinations

from ansible_collections.plumbline.cloud.plugins.plugin_utils._report.page import render_page
from ansible_collections.plumbline.cloud.plugins.plugin_utils._report.picture import draw
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.unit.report.samples import change, estate, node, report_of


@st.composite
def plans(draw):
    """Any graph, circles included."""
    count = draw(st.integers(1, 30))
    parents = st.lists(st.integers(0, count - 1), max_size=3)
    graph = [node(draw(st.sampled_from("ab")), str(i), depends_on=draw(parents)) for i in range(count)]
    return {"graph": graph, "changes": [change(entry) for entry in graph if draw(st.booleans())]}


@settings(derandomize=True, deadline=None, max_examples=100)
@given(plans())
def test_every_resource_has_one_place_and_no_card_covers_another(plan):
    report = report_of(plan)
    drawings = draw(report.resources)
    cards = [card for drawing in drawings for card in drawing.cards]
    assert sorted(each.name for card in cards for each in card.members) == sorted(e["name"] for e in plan["graph"])
    assert {row for card in cards for row in card.rows} >= set(report.findings)
    for drawing in drawings:
        boxes = [card.box for card in drawing.cards]
        assert all(0 <= box.top <= drawing.height - box.height and 0 <= box.column < drawing.columns for box in boxes)
        for upper, lower in combinations(sorted(boxes, key=lambda box: box.top), 2):
            assert upper.column != lower.column or upper.top + upper.height < lower.top


def test_a_resource_stands_to_the_right_of_what_it_depends_on():
    drawing = draw(report_of(estate()).resources)[0]
    columns = {member: card.box.column for card in drawing.cards for member in card.members}
    assert all(columns[parent] < column for each, column in columns.items() for parent in each.depends_on)


def test_a_crowd_in_sync_is_folded_but_its_drifted_member_is_not():
    graph = [node("lb_pool", "web"), *(node("lb_member", f"m{i}", depends_on=[0]) for i in range(100))]
    members = draw(report_of({"graph": graph, "changes": [change(graph[-1])]}).resources)[0].cards[1]
    assert (members.rows[-1].name, len(members.rows), members.folded) == ("m99", 4, 96)


def test_a_large_connected_part_is_drawn_by_kind():
    plan = estate(10)
    for entry in plan["graph"]:
        if entry["kind"] == "server":
            entry["depends_on"].append(0)  # one keypair for all
    drawing = draw(report_of(plan).resources)[0]
    assert len(drawing.resources) == 590
    assert len(drawing.cards) == len({resource.kind for resource in drawing.resources})
    assert sum(1 for card in drawing.cards for row in card.rows if row.state) == 5


def test_the_page_grows_in_step_with_a_long_chain():
    def size(count):
        graph = [node("port", str(i), depends_on=[i - 1, i // 2] if i else []) for i in range(count)]
        return len(render_page(report_of({"graph": graph})))

    assert size(1500) < 11 * size(150)
