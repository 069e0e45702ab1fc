"""Abstract interpretation over all settings and rolls."""
