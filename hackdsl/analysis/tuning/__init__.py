"""Find the settings whose figures come nearest to some targets."""
