# Cards: bid one of six cards for each prize, against a rival who bids at random.
hackdsl: 1
vars: {hand: 1..6, rival: 1..6, prizes: 1..6, prize: 0, lead: 0}
states:
  reveal_prize:
    set: {prize: one_of(prizes), prizes: "[card for card in prizes if card != prize]"}
    go: bidding
  bidding:
    actions:
      bid:
        args: {mine: {options: hand}}
        let: {theirs: one_of(rival)}
        set:
          lead: lead + (prize if mine > theirs else -prize if mine < theirs else 0)
          hand: "[card for card in hand if card != mine]"
          rival: "[card for card in rival if card != theirs]"
    go: reveal_prize if len(hand) > 0 else won if lead > 0 else lost
outcomes: {won: {win: true}, lost: {}}
