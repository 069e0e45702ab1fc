// Draw dice, and the symbols on them.

import { html } from "../../vendor/preact.js";
import { formatName, formatSeat, formatValue, isFraction } from "../formatting.js";

const SQUARE = "M9 3h26q6 0 6 6v26q0 6-6 6H9q-6 0-6-6V9q0-6 6-6z";
const OUTLINES = {
  2: "M2 22a20 20 0 1 0 40 0a20 20 0 1 0-40 0z",
  4: "M22 0 44 36H0z",
  8: "M22 0 44 22 22 44 0 22z",
  10: "M22 1 42 20v8L22 43 2 28v-8z",
  12: "M22 1 43 16 35 41H9L1 16z",
  20: "M22 0 41 11v22L22 44 3 33V11z",
};
// The indexes of a d6's pips, in a 3 by 3 grid.
const PIPS = [[], [4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];
// Rulesets define no glyphs, so symbols are assigned these in order.
const GLYPHS = [
  "M0-7 2-2 7 0 2 2 0 7-2 2-7 0-2-2z",
  "M0-6 6 5 0 2-6 5z",
  "M0-7 2-2 7-2 3 1 4 6 0 3-4 6-3 1-7-2-2-2z",
  "M-6-4-4-6 0-2 4-6 6-4 2 0 6 4 4 6 0 2-4 6-6 4-2 0z",
  "M-6-5H6L0 6z",
  "M-6 0a6 6 0 1 0 12 0a6 6 0 1 0-12 0zm3 0a3 3 0 1 1 6 0a3 3 0 1 1-6 0z",
  "M-5-5H5V5H-5z",
  "M2-7-5 1h4l-1 6 7-8H1z",
];
const TINTS = 6;
const MAX_RENDERED_DICE = 60;

const parseSymbols = (face) => (face === "blank" ? [] : face.split("+"));
const isSymbolic = (face) => typeof face === "string" && !isFraction(face);

function renderNumericFace(face, isPipped) {
  if (isPipped && PIPS[face]) {
    return PIPS[face].map(
      (index) =>
        html`<circle cx=${13 + (index % 3) * 9} cy=${13 + Math.floor(index / 3) * 9} r="3.2" />`,
    );
  }
  const text = formatValue(face);
  return html`<text x="22" y="23" font-size=${Math.min(18, 46 / text.length)}>${text}</text>`;
}

/** `customDice` maps each of the ruleset's named dice to its faces. */
function renderGlyph(symbol, customDice) {
  const symbols = [
    ...new Set(Object.values(customDice).flat().filter(isSymbolic).flatMap(parseSymbols)),
  ];
  const path = GLYPHS[symbols.indexOf(symbol)];
  return path
    ? html`<path d=${path} />`
    : html`<text font-size="12">${[...symbol][0].toUpperCase()}</text>`;
}

function renderSymbolicFace(face, customDice) {
  const symbols = parseSymbols(face);
  const [radius, scale] =
    symbols.length === 1
      ? [0, 1.45]
      : [symbols.length === 2 ? 7 : 9, symbols.length > 3 ? 0.7 : 0.95];
  return symbols.map((symbol, index) => {
    const angle = Math.PI * (1 + (2 * index) / symbols.length);
    const position = `${22 + radius * Math.cos(angle)} ${22 + radius * Math.sin(angle)}`;
    return html`<g transform="translate(${position}) scale(${scale})">${renderGlyph(symbol, customDice)}</g>`;
  });
}

function Roll({ event, customDice }) {
  const [, name, sides] = event.dice.match(/d(?:\[(.+?)\]|(\d+))/) ?? [];
  // A free roll may mix dice, and does not say which face belongs to which.
  const isMixed = event.dice.match(/d[\d[]/g)?.length > 1;
  const outline = (!isMixed && OUTLINES[customDice[name]?.length ?? sides]) || SQUARE;
  const tint = name ? `tint-${Object.keys(customDice).indexOf(name) % TINTS}` : "";
  const dropped = new Set(event.dropped);
  const renderDie = (face, index) => html`
    <svg class="die ${tint} ${dropped.has(index) ? "dropped" : ""}" viewBox="-2 -2 48 48" role="img">
      <title>${`${face}${dropped.has(index) ? ", dropped" : ""}`}</title>
      <path class="outline" d=${outline} />
      ${isSymbolic(face) ? renderSymbolicFace(face, customDice) : renderNumericFace(face, sides === "6" && !isMixed)}
    </svg>`;
  const hiddenCount = event.faces.length - MAX_RENDERED_DICE;
  const readings = event.read ?? [
    "total" in event && event.faces.length > 1 && !event.seat && `sum ${formatValue(event.total)}`,
  ];
  const roller = event.seat ? formatSeat(event.seat) + (event.to ? " (private)" : "") : event.for;
  const notation = name && !event.seat ? formatName(name) : event.dice;
  const captionParts = [roller, event.title, notation, ...readings];
  // A roll that was entered as a total has no faces.
  const showsTotal = "total" in event && (event.seat || !event.faces.length);
  return html`
    <figure class="roll">
      <div class="row">${event.faces.slice(0, MAX_RENDERED_DICE).map(renderDie)}${hiddenCount > 0 && `and ${hiddenCount} more`}${showsTotal && html`<b class="total">${event.faces.length > 0 && "= "}${formatValue(event.total)}</b>`}</div>
      <figcaption>${captionParts.filter(Boolean).join(" · ")}</figcaption>
    </figure>`;
}

/** Consecutive rolls, with each symbol's count beside its glyph as a legend. */
export function RollGroup({ rolls, customDice }) {
  const counts = new Map();
  for (const [symbol, count] of rolls.flatMap((roll) => Object.entries(roll.symbols ?? {}))) {
    counts.set(symbol, count + (counts.get(symbol) ?? 0));
  }
  const renderTally = ([symbol, count]) => html`
    <span class="symbol"><svg viewBox="-8 -8 16 16" aria-hidden="true">${renderGlyph(symbol, customDice)}</svg>${`${count} ${formatName(symbol)}`}</span>`;
  return html`
    ${rolls.map((event) => html`<${Roll} event=${event} customDice=${customDice} />`)}
    ${counts.size > 0 && html`<div class="tally row">${[...counts].map(renderTally)}</div>`}`;
}
