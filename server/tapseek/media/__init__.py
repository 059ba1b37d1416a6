"""Files to frames, sound, times, places and sidecar text."""
