hackdsl: 2  # error: format-version
