// Plays any ruleset through the line protocol, always taking the best hint.
// Usage: node player.js hackdsl play RULESET --json
const { spawn } = require("node:child_process");
const { createInterface } = require("node:readline");

const [program, ...args] = process.argv.slice(2);
const game = spawn(program, args, { stdio: ["pipe", "pipe", "inherit"] });
const send = (request) => game.stdin.write(JSON.stringify(request) + "\n");
let best = null;

createInterface({ input: game.stdout }).on("line", (line) => {
  const event = JSON.parse(line);
  if (event.error || event.event === "refused") throw new Error(line);
  if (event.event === "say") console.log(event.text);
  if (event.event === "move") console.log(`${event.seat}: ${event.move}`);
  if (event.event === "outcome") console.log(`The end: ${event.outcome}`);
  if (event.event === "hint") best = event.hints.find((hint) => hint.best).move;
  if (event.event !== "prompt") return;

  if (event.moves.length === 0) send({ request: "moves" });
  else if (event.seat === "gm") send({ move: event.moves[0].name });
  else if (best === null) send({ request: "hint" });
  else {
    send({ move: best });
    best = null;
  }
});
game.on("close", (code) => process.exit(code));
