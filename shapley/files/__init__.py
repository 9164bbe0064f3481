"""Reading and writing files. Their contents are data, and are never run."""
