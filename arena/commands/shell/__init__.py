"""The command line: each command reads arguments, calls a public function and prints the result."""
