"""Flask routes and Socket.IO events: parse, call, format."""
