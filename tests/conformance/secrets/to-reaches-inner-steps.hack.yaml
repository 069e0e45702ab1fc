# `to` covers the named steps, items and cases inside its step.
hackdsl: 1
seats: [ada, bo]
lists:
  omen: {chooser: random, items: {crow: A crow., owl: An owl.}}
steps:
  mutter: {say: Swordfish.}
states:
  begin:
    to: ada
    do: mutter
    pick: omen
    cases:
      always: Marlin.
    go: done
outcomes:
  done: {}
examples:
  crow: {faces: [crow], says: [Swordfish., A crow., Marlin.]}
  owl:
    faces: [owl]
    outcome: done
    # ada sees: An owl
    # bo never sees: Swordfish
    # bo never sees: Marlin
    # bo cannot tell from: crow
