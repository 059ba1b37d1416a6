"""From the records of a study to its figures, comparisons and report."""
