"""One module per subcommand, each defining a click `command`."""
