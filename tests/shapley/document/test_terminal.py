import re
from fractions import Fraction

from shapley import shapley_value
from shapley.document import Document, Mark, Paragraph, Section, Table
from shapley.document import formula as f
from shapley.document.terminal import WIDTH, plain


def test_a_line_breaks_between_terms_only():
    terms = [(Fraction(k), f.Subscript(f.symbol("u"), f.Name(f"a b{k}"))) for k in range(2, 60)]
    first, *rest = Document("", [Paragraph(f.linear_sum(terms))]).text().strip().splitlines()
    assert len(rest) > 3
    assert all(len(line) <= WIDTH for line in [first, *rest])
    assert all(re.fullmatch(r"( ?\+ \d+ u_a b\d+)+", line) for line in rest)


def test_a_deleted_term_takes_its_coefficient_along():
    u = f.symbol("u")
    assert plain(f.linear_sum([(Fraction(-3), f.Struck(u)), (Fraction(1), u)])) == "−[3 u] + u"


def test_colour_changes_nothing_but_colour():
    document = Document("", [Paragraph([Mark("a few words ", "good"), "and more "] * 20)])
    assert re.sub("\x1b.*?m", "", document.text(colour=True)).split("\n")[3].strip() == (
        document.text().split("\n")[3].strip()
    )


def test_a_name_cannot_steer_the_terminal(everywhere):
    text = Document("\x1b[2J", everywhere("a\x1b[2J\0\x07")).text()
    assert text.replace("\n", "").isprintable()
    assert text.count(r"a\x1b[2J\x00\x07") > 10


def test_wide_characters_keep_columns_straight():
    text = Document("", [Table(["name", "x"], [["狮子", "1"], ["wąsy", "2"]])]).text()
    assert text.splitlines()[-2:] == ["  狮子  1", "  wąsy  2"]


def test_a_vowel_sign_takes_no_column():
    text = Document("", [Table(["name", "x"], [["สิงโต", "1"]])]).text()
    assert text.splitlines()[-1] == "  สิงโต  1"


def test_details_are_left_out():
    assert (
        Document("Title", [Section("More", [Paragraph("x")], detail=True)]).text().strip()
        == "Title"
    )


def test_the_waterfall_is_drawn_to_scale(lion):
    assert str(shapley_value(lion)).splitlines()[-4:-1] == [
        f"  colour      {' ' * 8}{'█' * 12} +30",
        f"  ears        {' ' * 18}░░ −5",
        f"  whiskers    {' ' * 18}{'█' * 22} +55",
    ]


def test_a_grid_too_wide_for_its_headers_numbers_them(matrix):
    text = matrix.text()
    assert max(map(len, text.splitlines())) < 150
    assert text.splitlines()[2].split() == ["rule", *map(str, range(1, 28))]
    assert all(f"{k + 1}: coalitional-monotonicity-{k}" in text for k in range(27))
