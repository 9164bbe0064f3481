import sys
from fractions import Fraction
from itertools import combinations, pairwise
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shapley import InputError, dividends
from shapley.document import Document, Lattice, Node, Waterfall, plots, waterfall
from shapley.document.drawing import PALETTE, Box, Label, Line
from shapley.errors import MissingExtraError


def climb(baseline, *amounts):
    return Waterfall(Fraction(baseline), [(f"p{k}", Fraction(x)) for k, x in enumerate(amounts)])


def lattice(players, focus=None):
    nodes = [Node(Fraction(m * m, 7), Fraction(-m), m % 2 == 0) for m in range(1 << len(players))]
    return Lattice(players, nodes, focus)


LION = climb(20, 30, -5, 55)
EXTREMES = [
    climb(0, 0, 0),
    climb(5),
    climb(10**400, -(10**399), Fraction(1, 10**400)),
    climb(0, Fraction(1, 10**400), Fraction(-3, 10**400)),
    climb(-1, *range(-500, 500)),
]
amounts = st.builds(lambda x, e: x * Fraction(10) ** e, st.fractions(), st.integers(-400, 400))


def test_the_lion_climbs_to_scale():
    assert [(bar.amount, bar.kind, bar.start, bar.end) for bar in waterfall.bars(LION)] == [
        ("20", "level", 0, 0.2),
        ("+30", "gain", 0.2, 0.5),
        ("−5", "loss", 0.5, 0.45),
        ("+55", "gain", 0.45, 1),
        ("100", "level", 0, 1),
    ]


@given(amounts, st.lists(amounts, max_size=30))
def test_bars_join_up_and_stay_on_the_axis(baseline, steps):
    *rising, total = bars = waterfall.bars(climb(baseline, *steps))
    assert all(0 <= bar.left <= bar.right <= 1 and len(bar.amount) < 20 for bar in bars)
    assert all(before.end == after.start for before, after in pairwise(rising))
    assert rising[-1].end == total.end


def test_a_distant_baseline_does_not_hide_the_payoffs():
    assert [bar.right - bar.left for bar in waterfall.bars(climb(10**9, 1, 3))] == [
        0,
        0.25,
        0.75,
        0,
    ]


def test_the_smallest_of_many_payoffs_are_gathered():
    bars = waterfall.bars(climb(0, -1000, *[1] * 100, 500))
    assert len(bars) == waterfall.MOST_BARS + 2
    assert [(bar.name, bar.amount) for bar in (bars[1], *bars[-3:])] == [
        ("p0", "−1000"),
        ("p101", "+500"),
        ("(83 others)", "+83"),
        ("total", "−400"),
    ]


def test_the_lattice_shows_what_a_player_contributes(lion):
    nodes = [Node(worth, dividends(lion).at(m)) for m, worth in enumerate(lion.worths())]
    shapes = plots.draw(Lattice(lion.players, nodes, focus=0)).shapes
    gains = [s for s in shapes if isinstance(s, Label) and s.colour == "paper"]
    assert [s.text for s in sorted(gains, key=lambda s: -s.y)] == ["+30", "+30", "+10", "+40"]
    assert len({s[:4] for s in shapes if isinstance(s, Line)}) == 12


@pytest.mark.parametrize("n", [1, 2, 3, 4])
def test_no_two_boxes_of_a_lattice_overlap(n):
    for focus in range(n):
        boxes = [s for s in plots.draw(lattice("abcd"[:n], focus)).shapes if isinstance(s, Box)]
        assert len(boxes) == 2**n + 2 ** (n - 1)
        for a, b in combinations(boxes, 2):
            apart = a.x + a.width < b.x or b.x + b.width < a.x
            assert apart or a.y + a.height < b.y or b.y + b.height < a.y


def test_no_label_leaves_its_figure(visit, awkward_names):
    named = Waterfall(Fraction(0), [(name * 9, Fraction(1, 3)) for name in ["W", *awkward_names]])
    figures = [*EXTREMES, named, lattice(["W" * 40, "狮子" * 9, "m", "i"], focus=1)]
    outside = visit(Document("", figures).html()).evaluate(
        """[...document.querySelectorAll("svg > *")].filter(shape => {
            const box = shape.getBBox(), view = shape.ownerSVGElement.viewBox.baseVal;
            return box.x < 0 || box.x + box.width > view.width || box.y + box.height > view.height;
        }).map(shape => shape.outerHTML)"""
    )
    assert outside == []


def test_extreme_waterfalls_compile(pdflatex):
    compiled = pdflatex(Document("", EXTREMES).latex())
    assert not compiled.overfull
    assert compiled.text.count("(baseline)") == len(EXTREMES)


def test_an_svg_file_is_well_formed_and_keeps_names(tmp_path, awkward_names):
    steps = [(name, Fraction(1)) for name in [*awkward_names, "\0"]]
    plots.save(Waterfall(Fraction(0), steps), tmp_path / "plot.SVG")
    assert {*awkward_names, r"\x00"} <= set(
        ElementTree.parse(tmp_path / "plot.SVG").getroot().itertext()
    )


def test_a_png_has_bars_to_scale(tmp_path):
    image = pytest.importorskip("matplotlib.image")
    figure = Waterfall(Fraction(0), [(r"$\nonsense{$", Fraction(4)), ("50%_a", Fraction(-1))])
    plots.save(figure, tmp_path / "plot.png")
    pixels = (image.imread(tmp_path / "plot.png")[:, :, :3] * 255).round()
    gain, loss = (
        (pixels == list(bytes.fromhex(PALETTE[colour]))).all(axis=2).sum(axis=1)
        for colour in ("gain", "loss")
    )
    gain, loss = (sorted(widths[widths > 200])[0] for widths in (gain, loss))
    assert gain / loss == pytest.approx(4, rel=0.05)


def test_a_plot_that_cannot_be_made_names_the_remedy(tmp_path, monkeypatch):
    with pytest.raises(InputError, match=r"must end in \.svg or \.png"):
        plots.save(LION, tmp_path / "plot.jpg")
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    with pytest.raises(MissingExtraError, match=r"\[plot\]"):
        plots.save(LION, tmp_path / "plot.png")
    assert not list(tmp_path.iterdir())
