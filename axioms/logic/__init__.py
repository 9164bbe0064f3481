"""Unknown real numbers, claims about them, and the two procedures that decide those claims."""
