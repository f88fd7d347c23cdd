"""Builds and checks the offline installers. It is no part of the product."""
