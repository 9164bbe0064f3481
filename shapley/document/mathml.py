"""Formulas as MathML Core, which browsers set without any script."""

from html import escape

from shapley.document.formula import Formula
from shapley.document.text import printable
from shapley.document.typesetting import Element, Group, terms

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
    return "<wbr>".join(f"<math>{''.join(map(_element, term))}</math>" for term in terms(formula))


def _element(element: Element) -> str:
    if isinstance(element, Group):
        parts = (f"<mrow>{''.join(map(_element, part))}</mrow>" for part in element.parts)
        return _GROUPS[element.kind].format(*parts)
    return _TOKENS[element.kind].format(escape(printable(element.text)))
