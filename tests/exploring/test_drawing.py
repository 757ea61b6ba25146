import random
import re
from itertools import combinations, pairwise
from xml.etree import ElementTree

import networkx as nx
import pyoxigraph as ox
import pytest

from cdx_sem.exploring.diagram import Diagram, diagram_graphml
from cdx_sem.exploring.drawing.layers import crossings, layered
from cdx_sem.exploring.drawing.lettering import Font, wrap
from cdx_sem.exploring.drawing.scene import lay_out
from cdx_sem.exploring.drawing.svg import draw
from cdx_sem.exploring.paths import path_diagram, path_graph
from cdx_sem.exploring.subgraph import subgraph_diagram
from tests.exploring.graphs import CLINIC, graph_of, random_hierarchy

SVG = "{http://www.w3.org/2000/svg}"
AWKWARD = '<script>alert("&amp;")</script> ]]> \x01\uffff'


def _random_diagram(seed, folder):
    graph = graph_of(random_hierarchy(seed), folder)
    given = random.Random(seed).sample(range(len(graph.concepts)), 3 + seed)
    return path_diagram(graph, path_graph(graph, given), {given[0]: "rank 1, 3 votes"})


def _bounds(box):
    return box.x, box.y, box.x + box.width, box.y + box.height


def _overlap(a, b):
    return all(a[axis] < b[axis + 2] - 0.01 and b[axis] < a[axis + 2] - 0.01 for axis in (0, 1))


def _touches(point, box):
    left, top, right, bottom = _bounds(box)
    return left - 0.01 <= point[0] <= right + 0.01 and top - 0.01 <= point[1] <= bottom + 0.01


def _assert_readable(diagram):
    scene = lay_out(diagram)
    taken = [_bounds(box) for box in scene.boxes]
    for caption in scene.captions:
        (x, y), font = caption.centre, caption.line.font
        half = font.width(caption.line.text) / 2
        taken.append((x - half, y - 0.75 * font.size, x + half, y + 0.25 * font.size))
    assert not any(_overlap(a, b) for a, b in combinations(taken, 2))
    for left, top, right, bottom in taken:
        assert -0.01 <= left < right <= scene.width + 0.01
        assert -0.01 <= top < bottom <= scene.height + 0.01
    for box in scene.boxes:
        assert box.card.text_height < box.height
        assert all(line.font.width(line.text) < box.width for line in box.card.lines)
    for edge, arrow in zip(diagram.edges, scene.arrows, strict=True):
        assert _touches(arrow.points[0], scene.boxes[edge.subject])
        assert _touches(arrow.points[-1], scene.boxes[edge.object])
        for (x, y), (next_x, next_y) in pairwise(arrow.points):
            # A step stays within the rectangle that its ends span.
            spanned = (min(x, next_x), min(y, next_y), max(x, next_x), max(y, next_y))
            assert not any(_overlap(spanned, each) for each in taken)
    return scene


@pytest.mark.parametrize("seed", range(12))
def test_nothing_overlaps_and_arrows_join_their_boxes(seed, tmp_path):
    diagram = _random_diagram(seed, tmp_path)
    scene = _assert_readable(diagram)
    if nx.is_directed_acyclic_graph(nx.DiGraph((e.subject, e.object) for e in diagram.edges)):
        axis = 1 if scene.downwards else 0
        assert all(arrow.points[-1][axis] < arrow.points[0][axis] for arrow in scene.arrows)


def test_a_subgraph_is_readable_and_has_a_caption_for_each_edge(tmp_path):
    graph = graph_of(CLINIC, tmp_path)
    diagram = subgraph_diagram(graph, graph.position("100003"))
    scene = _assert_readable(diagram)
    assert [each.line.text for each in scene.captions] == [edge.label for edge in diagram.edges]


def test_a_cycle_and_lone_concepts_are_drawn(tmp_path):
    turtle = """d:100001 mdx:broader d:100002 . d:100002 mdx:broader d:100003, d:100001 .
        d:100003 mdx:broader d:100001 . d:100004 a mdx:Disorder ."""
    graph = graph_of(turtle, tmp_path)
    assert len(_assert_readable(path_diagram(graph, path_graph(graph, range(4)))).arrows) == 4
    assert len(_assert_readable(path_diagram(graph, path_graph(graph, [3]))).boxes) == 1
    assert ElementTree.fromstring(draw(Diagram("Nothing", (), ()))).tag == SVG + "svg"


@pytest.mark.parametrize("seed", range(8))
def test_crossings_are_counted_as_by_brute_force(seed):
    network = nx.gnm_random_graph(14, 24, seed)
    layering = layered(14, list(network.edges), span=1, keep_order=True)
    place = {
        slot: (at, i) for at, slots in enumerate(layering.order) for i, slot in enumerate(slots)
    }
    expected = sum(
        place[a][0] == place[c][0] and (place[a][1] - place[c][1]) * (place[b][1] - place[d][1]) < 0
        for (a, b), (c, d) in combinations(layering.links, 2)
    )
    assert crossings(layering.order, layering.links) == expected
    better = layered(14, list(network.edges), span=1, keep_order=False)
    assert crossings(better.order, better.links) < expected


def test_wrapping_loses_nothing_unless_it_says_so():
    font = Font(12, "black")
    text = "cystic fibrosis-gastritis-megaloblastic anemia syndrome"
    lines = wrap(text, font, 90, 9)
    assert "".join(lines).replace(" ", "") == text.replace(" ", "")
    assert max(map(font.width, lines)) <= 90
    assert wrap(text * 1000, font, 90, 2)[1].endswith("…")


def _awkward_diagram(folder):
    turtle = f"d:100001 mdx:preferredSynonym {ox.Literal(AWKWARD)} ; mdx:broader d:100002 ."
    graph = graph_of(turtle, folder)
    return path_diagram(graph, path_graph(graph, [0, 1]), {0: AWKWARD})


def test_names_stay_text_and_nothing_can_clash_in_a_page(tmp_path):
    diagram = _awkward_diagram(tmp_path)
    written = draw(diagram)
    elements = list(ElementTree.fromstring(written).iter())
    tags = {element.tag.removeprefix(SVG) for element in elements}
    assert tags == {"svg", "title", "rect", "g", "path", "polygon", "text"}
    assert not {name for each in elements for name in each.attrib} & {
        "id",
        "class",
        "style",
        "href",
    }
    assert any(AWKWARD[:-2] in (element.text or "") for element in elements)
    assert "url(" not in written
    labels = nx.get_node_attributes(nx.parse_graphml(diagram_graphml(diagram)), "label")
    assert AWKWARD[:-2] + "  " in labels.values()


@pytest.mark.parametrize(
    ("address", "kept"),
    [
        ('/concept?iri=a:b&x="1"', True),
        ("#case-1", True),
        ("https://example.org/a", True),
        ("javascript:alert(1)", False),
        (" Java\tScript:alert(1)", False),
        ("data:text/html,x", False),
        (None, False),
    ],
)
def test_only_web_addresses_become_links(tmp_path, address, kept):
    root = ElementTree.fromstring(draw(_awkward_diagram(tmp_path), lambda _iri: address))
    assert [link.get("href") for link in root.iter(SVG + "a")] == [address] * 2 * kept


def test_a_picture_is_the_same_every_time(tmp_path):
    diagram = _random_diagram(7, tmp_path)
    written = draw(diagram)
    assert written == draw(diagram)
    assert len(re.findall("<polygon", written)) >= len(diagram.edges)
