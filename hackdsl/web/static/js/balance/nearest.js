// Ask the engine for the setting nearest the aims, among all the values in range, and offer it.

import { html } from "../../vendor/preact.js";
import { formatList } from "../formatting.js";
import { DEBOUNCE_MS, useQuery } from "../hooks.js";
import { Alert } from "../widgets.js";
import { formatPoint, sampleAxis } from "./axes.js";

/**
 * Return the query's result, and its `point`: the nearest value on each axis.
 * `body` identifies the rules and the settings; with none, nothing is requested.
 */
export function useTuning(body, axes, ranges, aim) {
  const vary = Object.fromEntries(
    axes.map((axis, index) => [
      axis.name,
      axis.options ?? sampleAxis(axis, ranges[index], 2).join(".."),
    ]),
  );
  const query = body && aim.length > 0 && ["POST", "tune", { ...body, vary, aim }];
  const { value, error, isStale } = useQuery(query, { delay: DEBOUNCE_MS });
  const tuning = query && !isStale ? value : undefined;
  const point = tuning?.set && axes.map((axis) => tuning.set[axis.name]);
  return { tuning, point, error, isPending: query && isStale };
}

export const Nearest = ({ axes, tuning, point, error, isPending, onUse }) => html`
  ${isPending && html`<span class="pending">Searching…</span>`}
  ${
    point &&
    html`
    <b>${`${formatPoint(axes, point)}: ${formatList(tuning.aims.map((aim) => aim.text))}`}</b>
    <button type="button" onClick=${() => onUse(point)}>Use it</button>`
  }
  ${tuning?.notes.map((note) => html`<p class="small">${note}</p>`)}
  <${Alert} error=${error} />`;
