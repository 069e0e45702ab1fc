// A user's program. It is compiled against the package's types, and then run.

import { catalogue, HackdslError, load, odds, restore, roll, validate } from "hackdsl";
import type { Game, View } from "hackdsl";

declare const process: { argv: string[] };

const VARIANT = "hackdsl: 1\nextends: crack-hack-smack\nfunctions:\n  errors_to_lock: 3\n";

function firstMove({ moves: [move] }: View): string {
  const words = move.args.map((arg) => {
    if ("range" in arg) return arg.range[0];
    if ("options" in arg) return arg.options[0];
    if ("text" in arg) return "anything";
    return "formula" in arg ? arg.formula.join("+") : arg.some_of.slice(0, arg.count[0]).join();
  });
  return [move.name, ...words].join(" ");
}

function played(game: Game) {
  const moves: string[] = [];
  while (game.to_move) moves.push(game.move(firstMove(game.view(game.to_move)), game.to_move));
  return { moves, events: game.events("gm"), view: game.view(), save: game.save() };
}

async function refusal(work: () => unknown) {
  try {
    await work();
  } catch (error) {
    return error instanceof HackdslError ? [error.code, error.line] : String(error);
  }
}

// Freeing so long a chain in one go would overflow the stack.
const links = Array.from({ length: 2500 }, (_, at) => `  s${at}: {say: "{1d2}", go: s${at + 1}}\n`);
const CHAIN = `hackdsl: 1\nstates:\n${links.join("")}outcomes: {s2500: {win: true}}`;

const [save, ...systems] = process.argv.slice(2);
const found: Record<string, unknown> = {};
const shares: number[] = [];
for (const name of systems) {
  const ruleset = await load(name);
  const game = played(ruleset.start({ seed: 5, gm_plays: false }));
  found[name] = { odds: ruleset.odds({ progress: (it) => void shares.push(it) }), ...game };
}
const resumed = await restore(save);
const variant = await load({ text: VARIANT });
const ended = variant.start();
played(ended);
Object.assign(found, {
  shares,
  resumed: resumed.view("gm"),
  hints: resumed.hint().length,
  variant: variant.odds().win,
  next: variant.start({ after: ended }).scene,
  faults: await validate({ text: `${VARIANT}  more: misspelt\n` }),
  chain: await validate({ text: CHAIN }),
  roll: await roll("4d6kh3", { faces: [1, 4, 5, 6] }),
  spread: await odds("2d6"),
  tuning: (await load("push-your-luck")).tune({ vary: { pool: "3..5" }, aim: "50%" }),
  shipped: (await catalogue()).map((it) => it.name),
  refusals: [
    await refusal(() => resumed.move("fly")),
    await refusal(() => load("mine.hack.yaml")),
    await refusal(() => load({ text: 'hackdsl: 1\ntitle: "\\ud800"' })),
    await refusal(() => roll("1+".repeat(5000) + "1")),
    await refusal(() => restore("{")),
  ],
});
console.log(JSON.stringify(found));
