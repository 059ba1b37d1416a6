"""One small owner for each heavy model library."""
