hackdsl: 1
title: Stakeout
seats: [spy, guard]

tables:
  depth:
    gives: number
    rows: {1: 5, 2: 7}

vars:
  post: {start: 1d2, secret: [guard]}
  alarm: {start: 0, range: 0..4, carry: alarm}

states:
  patrol:
    seat: guard
    actions:
      pace:
        to: guard
        let:
          luck: 1d2
        set:
          post: luck
        say: You pace to post {post}.
      settle:
        to: guard
        go: sneak
  sneak:
    seat: spy
    actions:
      wait:
        set:
          alarm: alarm + 1
      dig:
        cases:
          through:
            when: depth(post) < 6
            go: inside
        go: caught

outcomes:
  inside: {win: true}
  caught: {}
