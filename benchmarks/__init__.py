"""Measurements of speed, relevance and parity. Each takes its data as arguments."""
