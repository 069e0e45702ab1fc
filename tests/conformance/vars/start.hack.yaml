# A start may roll, and read inputs and the vars above it. `set` replaces it.
hackdsl: 1
inputs: {skill: 2}
vars:
  luck: 1d6 + skill
  twice: luck * 2
states:
  begin: {go: done}
outcomes:
  done: {}
examples:
  rolled: {faces: [3], vars: {luck: 5, twice: 10}}
  given: {set: {luck: 4}, vars: {twice: 8}}
