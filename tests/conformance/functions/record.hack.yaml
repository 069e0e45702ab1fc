# A `value` written as a mapping is a record.
hackdsl: 1
functions:
  test:
    let: {pool: 2d6}
    value:
      hits: count(pool >= 5)
      botch: all(pool == 1)
states:
  begin:
    let: {result: test()}
    go: botched if result.botch else won if result.hits > 0 else lost
outcomes: {won: {win: true}, lost: {}, botched: {}}
examples:
  odds: {odds: {won: 5/9, lost: 5/12, botched: 1/36}}
