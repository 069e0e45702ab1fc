// Use the calls beyond play and odds, directly and in a worker that starts from bytes.

import { readdirSync, readFileSync } from "node:fs";
import * as hackdsl from "hackdsl";
import { startWorker } from "hackdsl/worker";

async function useEngine(engine) {
  const ruleset = await engine.load("skirmish");
  const game = await ruleset.start({ seed: 3, dice: "ask" });
  const save = await game.save();
  await game.submit_roll({ total: 17 });
  await game.note("A note", undefined, { private: true });
  const copy = await engine.restore(save);
  for (const record of await game.records()) await copy.replay(record);
  const file = { name: "loot.csv", text: "d2,item\n1,Rope\n2,Lamp\n" };
  const loot = await engine.load({ text: (await engine.import_tables(file)).text });
  const [[tableName]] = await engine.list_tables(file);
  const pushing = await engine.load("push-your-luck");
  const { code, hint } = await (async () => ruleset.start({ sead: 1 }))().catch((error) => error);
  return {
    events: await copy.events("gm"),
    loot: (await (await loot.expression(`${tableName}(1d2)`)).odds()).outcomes,
    tally: await pushing.simulate({ games: 50, seed: 1, policy: "random", progress() {} }),
    changes: await ruleset.changes(await game.ruleset),
    refusal: [code, hint],
  };
}

const directory = "node_modules/hackdsl/runtime";
const files = readdirSync(directory).map((name) => [name, readFileSync(`${directory}/${name}`)]);
const worker = await startWorker(Object.fromEntries(files));
const [inWorker, direct] = await Promise.all([useEngine(worker), useEngine(hackdsl)]);
worker.terminate();
const ruleset = await hackdsl.load("crack-hack-smack");
const game = ruleset.start({ dice: ({ faces }) => faces.at(-1) });
const members = {
  Ruleset: Object.getOwnPropertyNames(ruleset),
  Game: Object.getOwnPropertyNames(game),
  Functions: Object.keys(hackdsl),
};
const [firstRoll] = game.events();
const totals = await hackdsl.rolls("2d1", 3);
console.log(JSON.stringify({ inWorker, direct, members, firstRoll, totals }));
