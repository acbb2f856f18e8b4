"""The checks that `arena check` makes of one player."""
