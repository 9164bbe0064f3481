import string
import unicodedata

import sympy

from shapley.document import Code, Columns, Document, Paragraph, Table, tex
from shapley.document import formula as f


def test_names_stay_text(pdflatex, awkward_names, everywhere):
    blocks = [block for name in awkward_names for block in everywhere(name)]
    compiled = pdflatex(Document(awkward_names[3], blocks).latex())
    text = unicodedata.normalize("NFC", compiled.text).replace(" ", "")
    assert {name: text.count(name.replace(" ", "")) >= 14 for name in awkward_names} == (
        dict.fromkeys(awkward_names, True)
    )
    assert not compiled.overfull


def test_no_name_stops_or_steers_the_compiler(pdflatex, everywhere):
    names = [
        string.punctuation,
        r"}\end{document}",
        "^^5cend{document}",
        "a\n\nb\r\0\x1b\x7f\u2028\ud800",
        "лев 🦁 أسد q\u0301",
        "",
        "W" * 300_000,
    ]
    blocks = [block for name in names for block in everywhere(name)]
    symbol = Paragraph(f.number(sympy.Symbol(r"\end{document}_%") ** 2))
    compiled = pdflatex(Document("", [*blocks, symbol, Paragraph("The very end.")]).latex())
    assert "The very end." in compiled.text


def test_every_character_of_many_scripts_compiles(pdflatex):
    ranges = [(0x20, 0x530), (0x1D00, 0x2330), (0x2700, 0x27F0), (0x3190, 0x31A0), (0xFB00, 0xFB07)]
    characters = [chr(code) for start, stop in ranges for code in range(start, stop)]
    document = Document("", [Paragraph(" ".join(characters)), Paragraph("The very end.")])
    assert "The very end." in pdflatex(document.latex()).text


def test_mathematical_signs_need_no_fallback(pdflatex):
    signs = "φ π α Σ ∅ ≥ ≤ − · ✓ ✗ ≈ ⊆ ∈ ∀ ⇒ ∧ ∨ ⊢ ∪"
    assert tex.escape(signs + " ≠ ∉ ↦ x₁ xₘ x²").isascii()
    text = pdflatex(Document("", [Paragraph(signs)]).latex()).text
    assert all(sign in text for sign in "παΣ≥≤−≈⊆∈∀⇒")


def test_repeated_marks_form_no_ligature(pdflatex):
    assert "--json a,,b <<c>>" in pdflatex(Document("", [Code("--json a,,b <<c>>")]).latex()).text


def test_the_table_of_all_rules_and_axioms_fits_one_page(pdflatex, matrix):
    compiled = pdflatex(matrix.latex())
    assert not compiled.overfull
    assert all(f"monotonicity-{k}" in compiled.pages[0] for k in range(27))
    assert compiled.pages[0].count("least-square-prenucleolus") == 19
    assert "Here is why." in compiled.text


def test_a_long_table_repeats_its_header_even_beside_another(pdflatex):
    table = Table(["coalition"], [[f"row{k}."] for k in range(150)])
    compiled = pdflatex(Document("", [Columns([[table], [Paragraph("Beside.")]])]).latex())
    assert not compiled.overfull
    assert all(f"row{k}." in compiled.text for k in range(150))
    assert all("coalition" in page for page in compiled.pages[:3])


def test_wide_tables_wrap_their_text_or_come_in_panels(pdflatex):
    prose = Table(["name", "definition"], [["rule", "a long sentence " * 30]] * 10)
    numbers = Table(["name", *"abcdefghijklmnopqrst"], [["x", *map(str, range(10**9, 10**9 + 20))]])
    compiled = pdflatex(Document("", [prose, numbers]).latex())
    assert not compiled.overfull
    assert compiled.text.count("sentence") == 300
    assert all(str(10**9 + k) in compiled.text for k in range(20))
