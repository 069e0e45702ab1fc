# A 6 at once, or a 1 or 2 and then a 6: 1/6 + 1/18. Rerolled until 3 or more, 1/4.
hackdsl: 1
states:
  begin:
    cases:
      once: {when: 1d6ro<3 == 6, go: once}
      until: {when: 1d6rr<3 == 6, go: until}
    go: neither
outcomes: {once: {win: true}, until: {}, neither: {}}
examples:
  odds: {odds: {once: 2/9, until: 7/36, neither: 7/12}}
