# Copyright (c) The plumbline.cloud maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Turns resources into drawings: one for each connected part, with dependencies running from left to right."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Hashable
from dataclasses import dataclass, field
from itertools import pairwise

from .layout import Box, Port, arrange
from .model import Resource

_WIDTH = 1128
HEADER = 21
ROW = 20
_PADDING = 4
_GUTTER = 50
_MARGIN = 6
_CARD_WIDTHS = (146, 250)
_LOOSE_COLUMNS = 5
_MOST_COLUMNS = 12  # a line is routed through every column that it passes, so this bounds the work for each line
_MOST_QUIET_ROWS = 8
_QUIET_ROWS_WHEN_FOLDED = 3
_MOST_IN_DETAIL = 120  # resources in a connected part; past this, lines between single resources become a thicket


@dataclass(eq=False)
class Card:
    """Resources of one kind that depend on the same things, such as the servers of a tier."""

    kind: str
    parents: list[Resource] = field(default_factory=list)
    members: list[Resource] = field(default_factory=list)
    rows: list[Resource] = field(default_factory=list)
    box: Box = field(default_factory=lambda: Box(0, 0, _MARGIN))
    lines: str = ""  # SVG path data, from each parent to this card

    @property
    def entrance(self) -> Port:
        """Lines that concern several rows arrive at the heading, so that they seem to single out none."""
        return Port(self.box, HEADER + ROW / 2 if len(self.members) == 1 else HEADER // 2 + 1)

    @property
    def folded(self) -> int:
        return len(self.members) - len(self.rows)


@dataclass(frozen=True)
class Drawing:
    resources: list[Resource]
    cards: list[Card]
    connected: bool
    columns: int
    height: float

    @property
    def card_width(self) -> int:
        return _card_width(self.columns)

    @property
    def pitch(self) -> int:
        return self.card_width + _GUTTER

    @property
    def width(self) -> int:
        return self.columns * self.pitch - _GUTTER

    @property
    def drifted(self) -> int:
        return sum(resource.drifted for resource in self.resources)

    @property
    def marked(self) -> int:
        return sum(1 for resource in self.resources if resource.state)


def draw(resources: list[Resource]) -> list[Drawing]:
    children: dict[Resource, list[Resource]] = {resource: [] for resource in resources}
    for resource in resources:
        for parent in resource.depends_on:
            children[parent].append(resource)
    parts = _connected_parts(children)
    drawings = [_draw_connected(part, children) for part in parts if len(part) > 1]
    if loose := [part[0] for part in parts if len(part) == 1]:
        drawings.append(_draw_loose(loose))
    return drawings


def _connected_parts(children: dict[Resource, list[Resource]]) -> list[list[Resource]]:
    leaders: dict[Resource, Resource] = {}
    parts: dict[Resource, list[Resource]] = defaultdict(list)
    for resource in children:
        pending = [resource]
        while pending:
            if (reached := pending.pop()) not in leaders:
                leaders[reached] = resource
                pending += [*reached.depends_on, *children[reached]]
        parts[leaders[resource]].append(resource)
    return list(parts.values())


def _depths(part: list[Resource], children: dict[Resource, list[Resource]]) -> dict[Resource, int]:
    """The longest chain of dependencies behind each resource. Tasks can refer to each other in a circle."""
    depths: dict[Resource, int] = {}
    waiting = {resource: len(resource.depends_on) for resource in part}
    ready = deque(resource for resource in part if not resource.depends_on)
    circle_breakers = iter(part)
    while len(depths) < len(part):
        resource = ready.popleft() if ready else next(circle_breakers)
        if resource in depths:
            continue
        depths[resource] = max((depths[parent] + 1 for parent in resource.depends_on if parent in depths), default=0)
        for child in children[resource]:
            waiting[child] -= 1
            if not waiting[child]:
                ready.append(child)
    return depths


def _cards(groups: dict[Resource, Hashable], shown: set[Resource]) -> list[Card]:
    """Make a card for each kind in each group. Resources that need not be shown fold away when there are many."""
    parents = {resource: frozenset(resource.depends_on) for resource in groups}
    cards: dict[Hashable, Card] = {}
    for resource, group in groups.items():
        card = cards.setdefault((resource.kind, group), Card(resource.kind))
        card.members.append(resource)
        # A server's line to its subnet says enough: the subnet has the line to the network.
        implied = {each for parent in resource.depends_on for each in parents[parent] & parents[resource]}
        card.parents += [parent for parent in resource.depends_on if parent not in implied]
    for card in cards.values():
        quiet = [member for member in card.members if not member.state and member not in shown]
        folded = set(quiet[_QUIET_ROWS_WHEN_FOLDED:] if len(quiet) > _MOST_QUIET_ROWS else ())
        card.rows = [member for member in card.members if member not in folded]
        card.box.height = HEADER + ROW * (len(card.rows) + bool(folded)) + _PADDING
    return list(cards.values())


def _draw_connected(part: list[Resource], children: dict[Resource, list[Resource]]) -> Drawing:
    depths = _depths(part, children)
    detailed = len(part) <= _MOST_IN_DETAIL
    if detailed:
        cards = _cards({each: frozenset(each.depends_on) for each in part}, {each for each in part if children[each]})
    else:
        cards = _cards({each: min(depths[each], _MOST_COLUMNS - 1) for each in part}, set())
    for card in cards:
        depth = depths[card.members[0]]
        if not card.members[0].depends_on:  # what depends on nothing stands right before its first use
            depth = min(depths[child] for member in card.members for child in children[member]) - 1
        card.box.column = min(depth, _MOST_COLUMNS - 1)
    first = min(card.box.column for card in cards)
    for card in cards:
        card.box.column -= first

    routes = _route(cards, detailed=detailed)
    links = dict.fromkeys(link for card in cards for route in routes[card] for link in pairwise(route))
    boxes = list(dict.fromkeys([card.box for card in cards] + [target.box for source, target in links]))
    arrange(boxes, list(links))
    columns = max(box.column for box in boxes) + 1
    for card in cards:
        card.lines = "".join(_line(*link, _card_width(columns)) for route in routes[card] for link in pairwise(route))
    return Drawing(part, cards, True, columns, max(box.top + box.height for box in boxes))


def _route(cards: list[Card], *, detailed: bool) -> dict[Card, list[list[Port]]]:
    """Link each card to its parents' rows, or only to their cards. A line that passes a column gets a lane there."""
    exits: dict[Resource, Port] = {}
    for card in cards:
        exits.update(dict.fromkeys(card.members, card.entrance))
        if detailed:
            exits.update({row: Port(card.box, HEADER + ROW * (index + 0.5)) for index, row in enumerate(card.rows)})
    trails = {port: [port] for port in exits.values()}
    routes: dict[Card, list[list[Port]]] = {card: [] for card in cards}
    for card in cards:
        for port in dict.fromkeys(exits[parent] for parent in card.parents):
            trail = trails[port]
            passed = max(card.box.column - trail[0].box.column - 1, 0)
            while len(trail) <= passed:
                trail.append(Port(Box(trail[-1].box.column + 1, 0, _MARGIN / 2), 0))
            routes[card].append([*trail[: passed + 1], card.entrance])
    return routes


def _line(source: Port, target: Port, card_width: int) -> str:
    pitch = card_width + _GUTTER
    start, end = source.box.column * pitch + card_width, target.box.column * pitch
    bend = _GUTTER * 0.55
    curve = f"M{start} {source.y:.0f}C{start + bend:.0f} {source.y:.0f} {end - bend:.0f} {target.y:.0f} "
    return f"{curve}{end} {target.y:.0f}" + ("" if target.box.height else f"h{card_width}")


def _draw_loose(resources: list[Resource]) -> Drawing:
    cards = _cards(dict.fromkeys(resources), set())
    bottoms = [0.0] * min(len(cards), _LOOSE_COLUMNS)
    for card in cards:
        card.box.top = min(bottoms)
        card.box.column = bottoms.index(card.box.top)
        bottoms[card.box.column] += card.box.height + 2 * _MARGIN
    return Drawing(resources, cards, False, len(bottoms), max(bottoms) - 2 * _MARGIN)


def _card_width(columns: int) -> int:
    narrowest, widest = _CARD_WIDTHS
    return max(narrowest, min(widest, (_WIDTH + _GUTTER) // columns - _GUTTER))
