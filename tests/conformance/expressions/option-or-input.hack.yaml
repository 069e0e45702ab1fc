# Where an option is expected, a bare word is first that option.
hackdsl: 1
inputs:
  aim: {options: [commands, files], default: commands}
  commands: 3
vars:
  enacted: 3
  met: aim == commands and enacted >= commands
  quoted: aim == "files"
  listed: aim in [files, commands]
states:
  begin: {go: done}
outcomes:
  done: {}
examples:
  values:
    vars:
      met: true
      quoted: false
      listed: true
