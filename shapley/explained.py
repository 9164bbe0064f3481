"""How results show themselves. Nothing of `shapley.document` is loaded until one is shown."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from shapley.document.document import Document


class Explained:
    """A result that has a document, and so prints itself and displays itself in Jupyter."""

    def document(self) -> "Document":
        raise NotImplementedError

    def __str__(self) -> str:
        return self.document().text()

    def _repr_html_(self) -> str:
        return self.document().html(standalone=False)
