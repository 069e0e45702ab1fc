hackdsl: 1
about: A ruleset that uses the words for parties, scores and tactics.
seats: {heroes: {each: party}, ogre: {}}

tables:
  party:
    ask: Who is in the party?
    secret: true
    gives: number
    columns: {health: {aliases: [hp], default: 5}}
    rows:
      Wren: {health: 10}
      Sister Zoë: {health: 8}
  mishap:
    gives: steps
    roll: 1d2
    rows:
      1: Nothing happens.
      2: {say: "A rock falls.", cases: {hurt: {when: gold > 0, set: {gold: 0}}, fine: Phew.}}

vars:
  health: {each: who in party, start: party(who).health, secret: who, title: Wounds}
  gold: {start: 3, show: false}

score: gold

states:
  choose:
    explain: All choose at once.
    for: me in [Wren, ogre] if gold > 1 else party
    together: true
    seat: me
    actions:
      keep:
        title: Keep some
        args:
          kept: {some_of: 1..3, count: 0..2}
          reason: {text: Why those}
        do: mishap

outcomes:
  broke: {once: gold == 0}

tactics:
  greedy: {keep: sum(kept)}

examples:
  most: {with: [a.csv, b.yaml], tactics: greedy, maximise: gold, vary: {gold: 1..3}}
  least: {minimise: gold, of: "health[Wren]", mean: 3..4}
  spelt: {maximize: gold}
  spelt again: {minimize: gold}
