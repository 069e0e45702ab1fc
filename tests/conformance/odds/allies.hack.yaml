# Seats that share a side play for the same ending.
hackdsl: 1
extends: opponents.hack.yaml
seats: {ada: {side: crew}, bo: {side: crew}}
examples:
  odds: {odds: {won: 5/6}}
