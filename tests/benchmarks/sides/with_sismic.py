"""The interactive job, implemented with sismic: `patrol.hack.yaml` as a statechart."""

from sismic.interpreter import Interpreter
from sismic.io import import_from_yaml

from tests.benchmarks.sides.timing import dispatch_command, measure_time

# `notify` is the cheaper of sismic's two ways to emit an event.
CHART = """
statechart:
  name: Patrol
  preamble: turn = heat = loot = 0
  root state:
    name: patrol
    initial: quiet
    states:
    - name: quiet
      transitions:
      - event: sneak
        target: check
        action: loot += roll() >= 3; heat = max(0, heat - 1)
      - event: rush
        target: check
        action: face = roll(); loot += face; heat += 2 if face <= 3 else 1
    - name: alarm
      transitions:
      - event: hide
        target: check
        action: heat = max(0, heat - roll())
      - event: run
        target: check
        action: loot = max(0, loot - roll()); heat -= 2
    - name: check
      on entry: turn += 1; notify("say", text=f"Loot {loot}, heat {heat}.")
      transitions:
      - {guard: turn == moves and loot >= moves * 1.4, target: rich}
      - {guard: turn == moves and loot < moves * 1.4, target: poor}
      - {guard: turn < moves and heat >= 4, target: alarm}
      - {guard: turn < moves and heat < 4, target: quiet}
    - name: rich
    - name: poor
"""


def measure_interaction(script, faces):
    context = {"moves": len(script), "roll": iter(faces).__next__}
    interpreter, events = Interpreter(import_from_yaml(CHART), initial_context=context), []
    interpreter.execute()
    with measure_time():
        for move in script:
            for step in interpreter.queue(move).execute():
                events += step.sent_events
    return {"messages": [event.text for event in events], "outcome": interpreter.configuration[-1]}


if __name__ == "__main__":
    dispatch_command({"interact": measure_interaction})
