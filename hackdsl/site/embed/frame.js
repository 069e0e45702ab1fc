// The page inside <hackdsl-game>: one game, with its odds.

import { formatName, getTitle } from "../static/js/formatting.js";
import { formatMetric, getMetric } from "../static/js/metrics.js";
import { html, render, signal } from "../static/vendor/preact.js";
import { startWorker } from "./worker.js";

const MAX_BUTTON_COUNT = 24;
const RUNTIME_URL = new URL("../runtime/", import.meta.url);

const state = signal({ odds: "Working out the odds…" });
const updateState = (fields) => (state.value = { ...state.value, ...fields });

function formatEvent({ event, text, title, dice, faces, total, seat, move, outcome }) {
  if (event === "roll")
    return `${title ?? dice}: ${faces.join(", ")}${total === undefined ? "" : ` = ${total}`}`;
  if (event === "outcome") return `The end: ${title ?? formatName(outcome)}`;
  return move ? `${formatName(seat)}: ${move}` : text;
}

function formatOdds(odds) {
  const hasScore = "score" in odds;
  const label = `${hasScore ? "Mean score" : "Chance to win"} under ${odds.play ?? "best"} play`;
  return `${label}: ${formatMetric(odds, getMetric({ score: hasScore }))}`;
}

function formatUsage({ name, args }) {
  const placeholders = args.map(
    (arg) => `<${arg.name}${arg.formula ? ` from ${arg.formula.join(", ")}` : ""}>`,
  );
  return [name, ...placeholders].join(" ");
}

function Moves({ view, makeMove }) {
  const buttons = view.legal_moves.length <= MAX_BUTTON_COUNT ? view.legal_moves : [];
  const typedMoves = view.moves.filter(
    ({ name }) => !buttons.some((text) => text.split(" ")[0] === name),
  );
  const onSubmit = (event) => {
    event.preventDefault();
    makeMove(event.target.elements.move.value);
  };
  return html`
    <p>${view.ask ?? `${formatName(view.acting ?? view.to_move)} to move`}</p>
    ${buttons.map((text) => html`<button onClick=${() => makeMove(text)}>${formatName(text)}</button>`)}
    ${typedMoves.length > 0 && html`<form onSubmit=${onSubmit}><label>${typedMoves.map(formatUsage).join("; ")} <input name="move" autocomplete="off" /></label><button>Move</button></form>`}`;
}

function Game() {
  const { title, odds, view, events, error, isBusy, makeMove, startGame } = state.value;
  if (!view) return error ? html`<p role="alert">${error}</p>` : "Loading the game…";
  const vars = Object.entries(view.vars).filter(
    ([, { show, value }]) => show !== false && value !== null,
  );
  return html`
    <h1>${title}</h1>
    <p id="odds">${odds}</p>
    <div id="log" role="log" tabindex="0"><div>${events.map(formatEvent).map((text) => text && html`<p>${text}</p>`)}</div></div>
    <ul>${vars.map(([name, { title, text }]) => html`<li>${getTitle({ title, name })}: <b>${text}</b></li>`)}</ul>
    <div aria-busy=${isBusy}>${view.outcome ? html`<button onClick=${startGame}>Play again</button>` : html`<${Moves} view=${view} makeMove=${makeMove} />`}</div>
    <p role="alert">${error}</p>`;
}

async function findSource({ ruleset, text }) {
  const { texts } = await (await fetch("../rulesets.json")).json();
  if (text) return { text, others: texts };
  return Object.hasOwn(texts, ruleset) ? { text: texts[ruleset] } : String(ruleset);
}

async function showOdds(source, setup) {
  // A second worker, so that a long solve never delays a move.
  const engine = await startWorker(RUNTIME_URL);
  try {
    updateState({ odds: formatOdds(await (await engine.load(source)).odds(setup)) });
  } catch (error) {
    updateState({ odds: `No odds: ${error.message}` });
  }
  engine.terminate();
}

const withErrorDisplay = (action) => async (argument) => {
  if (state.value.isBusy) return;
  updateState({ isBusy: true, error: "" });
  await action(argument).catch((error) => updateState({ error: error.text ?? error.message }));
  updateState({ isBusy: false });
};

async function loadGame(options) {
  const [source, engine] = await Promise.all([findSource(options), startWorker(RUNTIME_URL)]);
  const setup = { scene: options.scene, settings: JSON.parse(options.settings ?? "{}") };
  const ruleset = await engine.load(source);
  const { seats } = await ruleset.describe(setup);
  const seat = options.seat ?? Object.keys(seats)[0];
  if (!Object.hasOwn(seats, seat)) throw new Error(`The game has no seat called ${seat}.`);
  const opponents = Object.keys(seats).filter((other) => seats[other] !== seats[seat]);
  const bots = Object.fromEntries(opponents.map((other) => [other, "best"]));
  let game;

  async function refreshView() {
    const viewer = (await game.to_move) ?? seat;
    updateState({
      view: await game.view(viewer, { legal_moves: true }),
      events: await game.events(viewer),
    });
  }

  async function startGame() {
    game = await ruleset.start({ ...setup, bots, gm_plays: false });
    await refreshView();
  }

  updateState({
    title: await ruleset.title,
    startGame: withErrorDisplay(startGame),
    makeMove: withErrorDisplay((text) => game.move(text).then(refreshView)),
  });
  await startGame();
  showOdds(source, setup);
}

const main = document.querySelector("main");
main.replaceChildren();
render(html`<${Game} />`, main);
new ResizeObserver(() => parent.postMessage({ height: main.offsetHeight + 1 }, "*")).observe(main);
addEventListener(
  "message",
  ({ source, data }) => source === parent && withErrorDisplay(loadGame)(data),
);
parent.postMessage({ isReady: true }, "*");
