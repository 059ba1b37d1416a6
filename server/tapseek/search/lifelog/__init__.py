"""What only timelines of days need: dates and places in words, events, labels, taught events and the map."""
