# An item may pick from another list.
hackdsl: 1
lists:
  trouble: {chooser: player, items: {harm: {pick: wound}, delay: You wait.}}
  wound: {chooser: player, items: {arm: Your arm., leg: {go: lost}}}
states:
  begin: {pick: trouble, go: won}
outcomes:
  won: {win: true}
  lost: {}
examples:
  arm: {moves: [harm, arm], says: Your arm., outcome: won}
  leg: {moves: [harm, leg], outcome: lost}
