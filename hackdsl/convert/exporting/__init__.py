"""Write a ruleset in another format."""
