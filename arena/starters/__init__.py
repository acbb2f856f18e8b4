"""The files that `arena new` writes, one for each base class."""
