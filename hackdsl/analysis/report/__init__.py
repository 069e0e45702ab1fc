"""The designer's report: skill, length, the value of each action, and sensitivity."""
