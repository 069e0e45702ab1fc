# A fight: a mage manages mana against a wyvern that shows when it is about to dive.
hackdsl: 1
vars:
  mage: {start: 20, range: 0..20}
  wyvern: {start: 70, range: 0..70}
  mana: {start: 4, range: 0..8}
  poison: {start: 0, range: 0..4}
  diving: false
  warded: false
states:
  act:
    actions:
      staff:
        set: {wyvern: wyvern - 1d4, mana: mana + 1}
      meditate:
        set: {mana: mana + 4}
      bolt:
        args: {power: 2..4}
        when: mana >= power
        set: {wyvern: wyvern - 3 * power - 1d4 + 2, mana: mana - power}
      venom:
        when: mana >= 2
        set: {poison: 4, mana: mana - 2}
      ward:
        when: mana >= 1
        set: {warded: true, mana: mana - 1}
    go: answer
  answer:
    set:
      wyvern: wyvern - (3 if poison > 0 else 0)
      poison: poison - 1
      mage: mage - (0 if warded else 1d4 + 5 if diving else 1d3)
      diving: 1d4 == 1
      warded: false
    go: slain if wyvern == 0 else fallen if mage == 0 else act
outcomes: {slain: {win: true}, fallen: {}}
