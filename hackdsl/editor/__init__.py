"""Completion, hover and go-to-definition, shared by the language server and the web workbench."""
