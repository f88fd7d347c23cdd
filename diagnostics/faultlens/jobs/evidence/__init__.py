"""Fault reviews as PDF, and evidence for another workstation."""
