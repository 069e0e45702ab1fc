// A fight's turn order, with each creature's vars and the effects in force.

import { html, useLayoutEffect, useRef } from "../../vendor/preact.js";
import { toNumber } from "../numbers.js";
import { isRecord, formatValue, formatName, getTitle } from "../formatting.js";

/** Return whether the tracker shows `variable`: it has an entry per creature, or is their order. */
export function isTracked({ value }, tracker) {
  const names = tracker?.map((entry) => entry.name);
  if (isRecord(value)) return names && Object.keys(value).every((key) => names.includes(key));
  return Array.isArray(value) && String(value) === String(names);
}

function Meter({ title, value, range }) {
  const [current, low, high] = [value, ...range].map(toNumber);
  const fraction = high > low ? (current - low) / (high - low) : 0;
  return html`
    <span class="meter" title=${title}>
      <span class="track"><i style=${{ width: `${fraction * 100}%` }}></i></span>
      <span><span class="unseen">${title} </span><b>${formatValue(value)}</b>/${formatValue(range[1])}</span>
    </span>`;
}

function Creature({ entry, isActing, vars }) {
  const stats = vars
    .filter(([, { value }]) => isRecord(value) && value[entry.name] != null)
    .map(([name, variable]) => ({
      ...variable,
      title: getTitle({ name, title: variable.title }),
      value: variable.value[entry.name],
      range: variable.ranges?.[entry.name] ?? variable.range,
    }));
  // The first bounded var is usually health, so it gets the bar.
  const primary = stats.find((stat) => stat.range && !stat.effect && !stat.secret);
  const chips = stats.filter((stat) => stat !== primary && stat.value);
  const renderChip = ({ title, value, effect, secret }) => html`
    <span class="chip ${secret ? "secret" : effect ? "effect" : ""}">${title}${value !== true && !(effect && value === 1) && ` ${formatValue(value)}`}</span>`;
  return html`
    <li class=${entry.fallen ? "fallen" : undefined} aria-current=${isActing ? "true" : undefined} data-creature=${entry.name}>
      <span class="name">${formatName(entry.name)}${entry.fallen && html`<span class="unseen">, fallen</span>`}</span>
      ${primary && html`<${Meter} ...${primary} />`}
      ${chips.length > 0 && html`<span class="row chips">${chips.map(renderChip)}</span>`}
    </li>`;
}

export function Tracker({ view, vars }) {
  const list = useRef();
  useLayoutEffect(() => {
    // Scroll only the board, as `scrollIntoView` would also move the page.
    const [board, row] = [list.current.parentElement, list.current.querySelector("[aria-current]")];
    if (row) board.scrollTop = row.offsetTop - (board.clientHeight - row.offsetHeight) / 2;
  }, [view.acting]);
  return html`
    <ol id="tracker" ref=${list} aria-label="Turn order">
      ${view.tracker.map((entry) => html`<${Creature} key=${entry.name} entry=${entry} isActing=${entry.name === view.acting} vars=${vars} />`)}
    </ol>`;
}
