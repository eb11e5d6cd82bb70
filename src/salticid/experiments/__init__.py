"""Whole experiments, each one call: published results reproduced, and the demo."""
