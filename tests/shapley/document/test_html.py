from fractions import Fraction
from html.parser import HTMLParser

import pytest
import sympy

from shapley import dividends, shapley_value
from shapley.document import Document, Link, Paragraph, Section, Steps, Table, mathml
from shapley.document import formula as f

PHONE = (360, 640)
THREE_STEPS = Document(
    "Steps",
    [
        Paragraph(Link("jump", "c")),
        Steps([Section(f"Part {x}", [Paragraph(f"About {x}.")], anchor=x) for x in "abc"]),
    ],
)


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.structure, self.texts = [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.structure.append((tag, [name for name, _ in attributes]))

    def handle_data(self, data):
        self.texts.append(data)


def titles(page):
    return page.locator("h2:visible").all_inner_texts()


def scrolls_sideways(page):
    return page.evaluate("document.documentElement.scrollWidth > innerWidth")


@pytest.mark.parametrize("standalone", [True, False])
def test_a_name_changes_the_text_and_nothing_else(awkward_names, everywhere, standalone):
    def parsed(name):
        return Parsed(Document(name, everywhere(name)).html(standalone=standalone))

    ordinary = parsed("ordinary")
    for name in awkward_names:
        assert parsed(name).structure == ordinary.structure
        assert parsed(name).texts.count(name) == ordinary.texts.count("ordinary") > 10


def test_a_link_to_nowhere_is_only_text():
    assert "<p>lost</p>" in Document("", [Paragraph(Link("lost", "nowhere"))]).html()


def test_numbers_are_set_as_by_hand():
    assert "<mfrac><mrow><mn>7</mn></mrow><mrow><mn>3</mn>" in mathml.render(f.number("-7/3"))
    assert Parsed(mathml.render(f.number(Fraction(-1, 10**40)))).texts == [
        *("−", "1", "×", "10", "−", "40")
    ]


@pytest.mark.parametrize(
    ("expression", "shown"),
    [
        ("a/2 - b_1", "a 2 − b 1"),
        ("-c*a**2*(a + b)", "− a 2 c ( a + b )"),
        ("c - a*(a - b)**2/3", "− a ( a − b ) 2 3 + c"),
        ("1/(a + b)", "1 a + b"),
        ("Max(a, b)", "Max(a, b)"),
    ],
)
def test_sympy_expressions_keep_their_signs_and_brackets(expression, shown):
    formula = f.number(sympy.sympify(expression))
    assert " ".join(Parsed(mathml.render(formula)).texts) == shown


def test_a_line_breaks_between_terms_and_never_inside_brackets():
    a = f.symbol("a")
    formula = f.row(a, "=", f.row("−", a, "+", f.applied(a, f.row(a, "+", a))))
    pieces = ["".join(Parsed(piece).texts) for piece in mathml.render(formula).split("<wbr>")]
    assert pieces == ["a", "=−a", "+a(a+a)"]


def test_names_stay_text_in_a_browser(visit, awkward_names, everywhere):
    blocks = [block for name in awkward_names for block in everywhere(name)]
    page = visit(Document("</title>", blocks).html(), size=PHONE)
    assert page.title() == "</title>"
    assert page.locator("li").all_inner_texts() == awkward_names
    assert page.locator("mtext").all_text_contents() == awkward_names
    assert not scrolls_sideways(page)


def test_the_browser_sets_formulas_as_mathematics(visit, lion):
    page = visit(dividends(lion).document().html(), size=PHONE)
    base, below = (page.locator(f"msub {part}").last.bounding_box() for part in ("mi", "mtext"))
    assert below["y"] + below["height"] > base["y"] + base["height"]
    assert below["x"] > base["x"]
    assert len({term.bounding_box()["y"] // 20 for term in page.locator("p math").all()}) > 1
    assert not scrolls_sideways(page)


def test_keys_and_buttons_step(visit):
    page = visit(THREE_STEPS.html())
    seen = [titles(page)]
    for key in ["ArrowLeft", "ArrowRight", "PageDown", "ArrowRight", "PageUp"]:
        page.keyboard.press(key)
        seen.append(titles(page))
    for button in ["Next", "Back", "Show all"]:
        page.get_by_role("button", name=button).click()
        seen.append(titles(page))
    assert ["".join(t[-1] for t in shown) for shown in seen] == [*"aabccbcb", "abc"]


def test_a_link_or_an_address_reaches_a_hidden_step(visit):
    page = visit(THREE_STEPS.html())
    page.get_by_role("link").click()
    assert titles(page) == ["Part c"]
    assert titles(visit(THREE_STEPS.html(), fragment="#part-2")) == ["Part b"]


def test_without_scripts_every_step_shows_and_no_dead_button(visit):
    page = visit(THREE_STEPS.html(), scripts=False)
    assert titles(page) == ["Part a", "Part b", "Part c"]
    assert page.get_by_role("button").count() == 0


def test_print_has_every_step(visit, pdf_text):
    (text,) = pdf_text(visit(THREE_STEPS.html()).pdf())
    assert all(f"About {x}." in text for x in "abc")
    assert "Next" not in text


@pytest.mark.parametrize("scripts", [True, False])
def test_a_link_opens_the_folds_around_its_target(visit, matrix, scripts):
    page = visit(matrix.html(), scripts=scripts)
    reason = page.get_by_text("Here is why.")
    assert not reason.is_visible()
    page.get_by_role("link").first.click()
    reason.wait_for(timeout=10_000)
    assert 0 <= reason.bounding_box()["y"] < 720


def test_a_wide_table_scrolls_on_a_phone_and_keeps_its_first_column(visit, matrix):
    page = visit(matrix.html(), size=PHONE)
    first, last = page.locator("td").first, page.locator("td").nth(27)
    last.scroll_into_view_if_needed()
    assert 0 <= first.bounding_box()["x"] < first.bounding_box()["width"] < last.bounding_box()["x"]
    assert last.bounding_box()["x"] < PHONE[0]
    assert not scrolls_sideways(page)


def test_print_has_the_whole_of_a_wide_table_and_what_is_folded(visit, matrix, pdf_text):
    (text,) = pdf_text(visit(matrix.html()).pdf(format="A4"))
    assert text.count("✓") + text.count("✗") == 19 * 27
    assert "Here is why." in text


def test_fragments_leave_their_notebook_and_each_other_alone(visit, lion):
    host = "<h1>Mine</h1><p>text</p><table><tr><td>cell</td></tr></table>"
    styles = """[...document.querySelectorAll("body, body > :is(h1, p), body > table td")]
        .map(x => ["color", "font", "margin", "padding"].map(p => getComputedStyle(x)[p]))"""
    other = THREE_STEPS._replace(title="Other")
    fragments = [x._repr_html_() for x in (THREE_STEPS, other, shapley_value(lion))]
    opening = '<!DOCTYPE html><meta charset="utf-8">'
    page = visit(opening + host + "".join(fragments))
    assert page.evaluate(styles) == visit(opening + host).evaluate(styles)
    page.keyboard.press("ArrowRight")
    page.get_by_role("link").last.click()
    assert titles(page) == ["Part a", "Part c"]


def test_a_very_long_name_wraps(visit):
    document = Document("x" * 300, [Paragraph("y" * 300), Table(["name"], [["z" * 300]])])
    assert not scrolls_sideways(visit(document.html(), size=PHONE))
