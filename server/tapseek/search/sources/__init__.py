"""Evidence sources. Each scores keyframes, so any of them can be fused with any other."""
