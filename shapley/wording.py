"""Wording that messages and documents share."""


def counted(count: int, noun: str) -> str:
    """A number with its noun, in the singular or the plural.

    >>> counted(1, "player"), counted(2000, "player")
    ('1 player', '2,000 players')
    """
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
