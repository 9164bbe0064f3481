"""The ways in which a game's worths are held. All speak of bit masks and know no labels.

`dense` has the interface, `Representation`, together with the table that it is defined by.
"""
