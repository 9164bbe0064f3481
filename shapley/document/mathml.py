"""Formulas as MathML Core, which browsers set without any script."""

from html import escape

from shapley.document.formula import Formula
from shapley.document.text import printable
from shapley.document.typesetting import Atom, Group, terms

_GROUPS = {
    "subscript": "<msub>{}{}</msub>",
    "power": "<msup>{}{}</msup>",
    "ratio": "<mfrac>{}{}</mfrac>",
    "struck": '<mrow class="struck">{}</mrow>',
}
_TOKENS = {
    "digits": "<mn>{}</mn>",
    "letter": "<mi>{}</mi>",
    "name": "<mtext>{}</mtext>",
    "infix": '<mo form="infix" lspace="0.25em" rspace="0.25em">{}</mo>',
    "tight": '<mo stretchy="false" lspace="0" rspace="0">{}</mo>',
    "gap": '<mspace width="0.17em"></mspace>',
}


def render(formula: Formula) -> str:
    """One element a term, because browsers do not break a line inside one."""
    return "<wbr>".join(f"<math>{''.join(map(_atom, term))}</math>" for term in terms(formula))


def _atom(atom: Atom) -> str:
    if isinstance(atom, Group):
        parts = (f"<mrow>{''.join(map(_atom, part))}</mrow>" for part in atom.parts)
        return _GROUPS[atom.kind].format(*parts)
    return _TOKENS[atom.kind].format(escape(printable(atom.text)))
