// The part of the table where a seat acts: whose turn it is, the moves, hints and explanations.

import { html, useLayoutEffect, useRef, useState } from "../../vendor/preact.js";
import { useQuery } from "../hooks.js";
import { hasObjective } from "../lobby/odds.js";
import { formatMetric, getMetric } from "../metrics.js";
import { formatPercent } from "../numbers.js";
import { buildTableLink } from "../route.js";
import { Alert, Bar } from "../widgets.js";
import { formatList, formatSeat, capitalise, formatName, formatValue } from "../formatting.js";
import { formatMove } from "./log.js";
import { Move } from "./moves.js";
import { RollRequest } from "./roll-request.js";

const MAX_HINTS = 8;

function formatRollPrompt(request) {
  const title = request.title ? `, ${request.title.toLowerCase()}` : "";
  return `${capitalise(formatSeat(request.for))}${title}: ${formatName(request.dice)}${request.hidden ? " in secret" : ""}`;
}

function formatPrompt({ view, bots }) {
  const { outcome, moves, waiting, to_move, ask, seat, score, acting, roll_request } = view;
  const awaited = waiting?.length ? waiting : to_move ? [to_move] : [];
  // The creature's name matters only if it is not the seat's own.
  const creature = acting !== to_move && acting;
  if (outcome)
    return score == null ? "The encounter is over" : `The score is ${formatValue(score)}`;
  if (roll_request) return formatRollPrompt(roll_request);
  if (!moves.length || bots[to_move]) {
    const suffix = creature && to_move === "gm" ? ` (${creature})` : "";
    return awaited.length
      ? `Waiting for ${formatList(awaited.map(formatSeat))}${suffix}…`
      : "Waiting…";
  }
  if (seat !== "gm" || to_move === seat)
    return ask ?? (creature ? `${creature}'s turn` : "Your move");
  return capitalise(formatSeat(to_move)) + (ask ? `: ${ask}` : " to move");
}

/** `gmHref` is set on the GM's device, even while it shows a player's seat. */
function NextEncounter({ table: { next, next_onlooker, view }, gmHref }) {
  const href = gmHref ?? (next && buildTableLink(next));
  if (href) return html`<a id="next" class="button primary" href=${href}>Next encounter</a>`;
  return (
    next_onlooker &&
    html`
    <p id="next-notice" class="note" role="status">
      The next encounter has begun, and has no seat called ${formatSeat(view.seat)}. Ask the GM for a new link, or <a href=${buildTableLink(next_onlooker)}>watch it</a>.
    </p>`
  );
}

function Hints({ hints, moves, about }) {
  const metric = getMetric(about);
  const firstSeat = formatSeat(Object.keys(about.seats)[0]);
  const isMixed = hints.some((hint) => hint.share != null);
  const isFoundPlay = hints.some((hint) => hint.interval);
  if (isFoundPlay && !about.score && hints.every((hint) => hint.win === "0"))
    return html`<p>Unknown, as no way to win was found after any move.</p>`;
  const topHints = hints.toSorted((a, b) => b.best - a.best).slice(0, MAX_HINTS);
  const renderBar = (hint) => {
    const note =
      hint.share != null
        ? ` (${formatPercent(hint.share)} of the time)`
        : hint.best
          ? isFoundPlay
            ? " (best found)"
            : " (best)"
          : "";
    const fraction = hint.share ?? (about.score ? Number(hint.best) : hint.win);
    const range = hint.interval ?? hint.bounds;
    const isInformative = range && !about.score && String(range) !== "0,1";
    const bounds = isInformative ? ` (${metric.formatRange(range)})` : "";
    // The bounds exclude 0 only where found play's figure is a lower bound on best play's.
    const prefix = hint.interval && !about.score && hint.bounds[0] !== "0" ? "at least " : "";
    const title = moves.find(({ name }) => name === hint.move.split(" ")[0])?.title;
    return html`<${Bar} label=${formatMove({ move: hint.move, title }) + note} fraction=${fraction} isGood=${hint.best} valueText=${prefix + formatMetric(hint, metric) + bounds} />`;
  };
  return html`
    <p class="label">${about.score ? `Average score for ${firstSeat}` : `Chance that ${firstSeat} wins`}</p>
    ${isMixed && html`<small>To keep the other side guessing, mix your moves in these shares.</small>`}
    ${topHints.map(renderBar)}`;
}

function Advice({ topic, table, about }) {
  const [isDetailed, setIsDetailed] = useState(false);
  const { value, error } = useQuery(["GET", `table/${topic}${isDetailed ? "?detail=true" : ""}`], {
    send: table.send,
  });
  const renderExplanation = () => html`
    <p class=${isDetailed ? "why detailed" : "why"}>${value.join("\n") || "There is nothing to explain yet."}</p>
    <button class="quiet small" onClick=${() => setIsDetailed(!isDetailed)}>${isDetailed ? "In short" : "Rule by rule"}</button>`;
  const renderResult = () =>
    topic === "why"
      ? renderExplanation()
      : html`<${Hints} hints=${value} moves=${table.view.moves} about=${about} />`;
  return html`
    <div id="advice" aria-live="polite">
      ${error ? html`<${Alert} error=${error} />` : value ? renderResult() : html`<p class="faint">Working it out…</p>`}
    </div>`;
}

/** When the focused control is removed, focus the prompt, so that Tab reaches the moves. */
function useFocusRecovery() {
  const [dock, prompt] = [useRef(), useRef()];
  const hadFocus = dock.current?.contains(document.activeElement);
  useLayoutEffect(() => {
    if (hadFocus && !dock.current.contains(document.activeElement))
      prompt.current.focus({ preventScroll: true });
  });
  return [dock, prompt];
}

export function Dock({ table, about, gmHref, handover }) {
  const { view, seen } = table;
  const [dock, prompt] = useFocusRecovery();
  const [adviceRequest, setAdviceRequest] = useState({});
  const stateKey = JSON.stringify([seen, view]);
  const topic = adviceRequest.stateKey === stateKey && adviceRequest.topic;
  const renderToggle = (name, label) => html`
    <button class="quiet" aria-expanded=${topic === name} onClick=${() => setAdviceRequest(topic === name ? {} : { topic: name, stateKey })}>${label}</button>`;
  const mayAskHint =
    hasObjective(about) &&
    view.moves.length > 0 &&
    view.to_move !== "gm" &&
    (table.hints || view.seat === "gm");
  const isOwnTurn = view.to_move === view.seat && view.seat !== null && !table.bots[view.seat];
  const moves = table.bots[view.to_move] || table.next_onlooker ? [] : view.moves;
  // Counted without notes, so that one from another seat does not clear a half-entered roll.
  const rollCount = table.events.filter((event) => event.event === "roll" && !event.seat).length;
  const play = (move) => table.play("dock", "moves", { move });
  return html`
    <section id="dock" ref=${dock} class=${isOwnTurn ? "active" : undefined} aria-label="Your move">
      <div class="row spread">
        <h2 id="prompt" ref=${prompt} tabindex="-1" aria-live="polite">${formatPrompt(table)}</h2>
        <div class="row">${mayAskHint && renderToggle("hints", "Hint")}${renderToggle("why", "Why?")}</div>
      </div>
      ${view.moves.length > 0 && view.waiting?.length > 0 && html`<small id="waiting">Still choosing: ${formatList(view.waiting.map(formatSeat))}</small>`}
      <div id="choosing" tabindex=${topic ? 0 : undefined}>
        ${topic && html`<${Advice} key=${topic} topic=${topic} table=${table} about=${about} />`}
        ${view.roll_request && html`<${RollRequest} key=${JSON.stringify([rollCount, view.roll_request])} request=${view.roll_request} submit=${(answer) => table.play("dock", "dice", answer)} />`}
        <div id="moves">${moves.map((move) => html`<${Move} key=${move.name} move=${move} play=${play} />`)}</div>
      </div>
      <${Alert} id="refusal" error=${table.getError("dock")} />
      ${handover}
      <${NextEncounter} table=${table} gmHref=${gmHref} />
    </section>`;
}
