# Best play wins 0.5792993893 (4.2 million decision states).
# With --maximise cash, the mean is 1306.5.
hackdsl: 1
title: Farm
inputs: {years: 60, target: 1200, price: 20}
vars: {cash: {start: 30, range: 0..6000}, farms: 0, t: 0}
states:
  y:
    actions:
      build:
        args: {b: 0..3}
        when: price * b <= cash and farms + b <= 60
        set: {farms: farms + b, cash: cash - price * b + farms * (1d4 - 1) + 1d3, t: t + 1}
outcomes:
  rich: {once: t == years and cash >= target, win: true}
  poor: {once: t == years}
