"""The terminal interface: parse, call, format."""
