- id: hackdsl
  name: hackdsl validate
  description: Checks changed rulesets and their variants, and runs their examples.
  entry: hackdsl validate --variants
  language: python
  files: \.hack\.ya?ml$
  # One process distributes the files over all cores, and reports an error in a shared base once.
  require_serial: true
