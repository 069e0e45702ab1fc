# A long race up a channel: the wind favours one tack, and changing tack loses speed.
hackdsl: 1
vars:
  distance: 0
  lane: {start: 0, range: -4..4}
  tack: 1
  wind: {start: 0, range: -2..2}
  minute: 0
states:
  helm:
    actions:
      hold:
        when: abs(lane + tack) <= 4
        set: {distance: distance + 2 + tack * wind + 1d3, lane: lane + tack}
      pinch:
        set: {distance: distance + 1 + 1d2 + (1 if tack * wind > 0 else 0)}
      turn:
        set: {tack: -tack, distance: distance + 1}
    go: weather
  weather:
    set: {wind: wind + 1d3 - 2, minute: minute + 1}
    go: helm
outcomes:
  finished: {once: distance >= 150, win: true}
  late: {once: minute == 40}
