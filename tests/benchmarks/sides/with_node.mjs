// The benchmarks of rpg-dice-roller and xstate: with_node.mjs PEER_DIRECTORY FUNCTION_NAME

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";

const [peerDirectory, name] = process.argv.slice(2);
const require = createRequire(join(peerDirectory, "package.json"));
const elapsed = {};

function measureTime(action) {
  const wall = performance.now();
  const cpu = process.cpuUsage();
  const result = action();
  const { user, system } = process.cpuUsage(cpu);
  elapsed.wall = (performance.now() - wall) / 1e3;
  elapsed.cpu = (user + system) / 1e6;
  return result;
}

function roll(text, rollCount) {
  const { DiceRoll } = require("@dice-roller/rpg-dice-roller");
  const rollTotals = (length) => Array.from({ length }, () => new DiceRoll(text).total);
  rollTotals(rollCount / 10);
  const totals = measureTime(() => rollTotals(rollCount));
  const computeMean = (numbers) => numbers.reduce((sum, number) => sum + number) / rollCount;
  const mean = computeMean(totals);
  return { count: rollCount, mean, variance: computeMean(totals.map((total) => (total - mean) ** 2)) };
}

// The patrol of patrol.hack.yaml.
function createPatrolMachine({ assign, createMachine }, moveCount) {
  const rollD6 = () => 1 + Math.floor(Math.random() * 6);
  const createTransition = (change) => ({
    target: "check",
    actions: assign(({ context }) => ({ turn: context.turn + 1, ...change(context, rollD6()) })),
  });
  return createMachine({
    context: { turn: 0, heat: 0, loot: 0 },
    initial: "quiet",
    states: {
      quiet: {
        on: {
          sneak: createTransition((c, face) => ({ loot: c.loot + (face >= 3), heat: Math.max(0, c.heat - 1) })),
          rush: createTransition((c, face) => ({ loot: c.loot + face, heat: c.heat + (face <= 3 ? 2 : 1) })),
        },
      },
      alarm: {
        on: {
          hide: createTransition((c, face) => ({ heat: Math.max(0, c.heat - face) })),
          run: createTransition((c, face) => ({ loot: Math.max(0, c.loot - face), heat: c.heat - 2 })),
        },
      },
      check: {
        always: [
          { guard: ({ context: c }) => c.turn === moveCount && c.loot >= moveCount * 1.4, target: "rich" },
          { guard: ({ context: c }) => c.turn === moveCount, target: "poor" },
          { guard: ({ context: c }) => c.heat >= 4, target: "alarm" },
          { target: "quiet" },
        ],
      },
      rich: { type: "final" },
      poor: { type: "final" },
    },
  });
}

function simulate(style, moveCount, gameCount) {
  const xstate = require("xstate");
  const machine = createPatrolMachine(xstate, moveCount);
  const legal = { quiet: ["sneak", "rush"], alarm: ["hide", "run"] };
  const pickRandomMove = (state) => ({ type: legal[state.value][Math.floor(Math.random() * 2)] });
  const play = {
    actor() {
      const actor = xstate.createActor(machine).start();
      let state;
      while ((state = actor.getSnapshot()).status === "active") actor.send(pickRandomMove(state));
      return state;
    },
    pure() {
      let [state] = xstate.initialTransition(machine);
      while (state.status === "active") [state] = xstate.transition(machine, state, pickRandomMove(state));
      return state;
    },
  }[style];
  const collectWins = (length) => Array.from({ length }, () => play().value).filter((outcome) => outcome === "rich");
  collectWins(gameCount / 10);
  return { games: gameCount, wins: measureTime(() => collectWins(gameCount)).length };
}

const answer = { roll, simulate }[name](...JSON.parse(readFileSync(0, "utf8")));
console.log(JSON.stringify({ ...elapsed, answer }));
