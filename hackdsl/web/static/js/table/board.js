// Render the vars that a seat may see. Bounded vars are clocks, and empty vars are hidden.

import { html } from "../../vendor/preact.js";
import { toNumber } from "../numbers.js";
import { isFraction, isRecord, formatValue, formatName } from "../formatting.js";
import { Tracker, isTracked } from "./tracker.js";

const MAX_SEGMENTS = 24;

/** Render the arc between `from` and `to`, which are fractions of a full turn. */
const renderArc = (from, to, isFull) => html`
  <circle r="20" pathLength="1" stroke-dasharray="0 ${from} ${Math.max(0, to - from)} 1" class=${isFull ? "full" : undefined} />`;

function Clock({ value, range }) {
  const [current, low, high] = [value, ...range].map(toNumber);
  const text = formatValue(value);
  const segments = high - low;
  const gap = segments > 1 ? 0.012 : 0;
  const arcs =
    segments >= 1 && segments <= MAX_SEGMENTS && [current, low, high].every(Number.isInteger)
      ? Array.from({ length: segments }, (_, index) =>
          renderArc(index / segments + gap, (index + 1) / segments - gap, index < current - low),
        )
      : [renderArc(0, 1, false), renderArc(0, segments ? (current - low) / segments : 0, true)];
  return html`
    <svg class="clock" viewBox="-26 -26 52 52" role="img" aria-label="${text} of ${formatValue(range[1])}">
      <g transform="rotate(-90)">${arcs}</g>
      <text font-size=${Math.min(17, 44 / text.length)}>${text}</text>
    </svg>`;
}

function VarValue({ value, text, range }) {
  if (range && value !== null && typeof value !== "object")
    return html`<${Clock} value=${value} range=${range} />`;
  const isNumber = typeof value === "number" || isFraction(value);
  return html`<b class=${isNumber ? "figure" : undefined}>${isNumber || typeof value === "boolean" ? formatValue(value) : formatName(text)}</b>`;
}

/** Return the entries of a var that is indexed by seat or item, or is a record. */
export const getEntries = ({ value }) => (isRecord(value) ? Object.entries(value) : []);

function Tile({ name, variable }) {
  const { title, range, ranges, secret } = variable;
  const renderEntry = ([key, value]) => html`
    <div><${VarValue} value=${value} text=${formatValue(value)} range=${ranges?.[key] ?? range} /><small>${formatName(key)}</small></div>`;
  // An effect shows only those for whom it is in force.
  const entries = getEntries(variable).filter(([, value]) => value || !variable.effect);
  return html`
    <div class=${secret ? "tile secret" : "tile"} data-var=${name}>
      <span class="label">${title ?? formatName(name)}${secret && html`<span class="mark">secret</span>`}</span>
      <div class="row">${entries.length ? entries.map(renderEntry) : html`<${VarValue} ...${variable} />`}</div>
    </div>`;
}

export function Board({ view }) {
  const visibleVars = Object.entries(view.vars).filter(
    ([, variable]) => variable.value !== null && variable.text && variable.show !== false,
  );
  const tiles = visibleVars.filter(([, variable]) => !isTracked(variable, view.tracker));
  return (
    (visibleVars.length > 0 || view.tracker) &&
    html`
    <section id="board" aria-label="The situation" tabindex="0">
      ${view.tracker && html`<${Tracker} view=${view} vars=${visibleVars.filter((pair) => !tiles.includes(pair))} />`}
      ${tiles.map(([name, variable]) => html`<${Tile} key=${name} name=${name} variable=${variable} />`)}
    </section>`
  );
}
