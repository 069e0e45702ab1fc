// Query odds, and render them as bars.

import { html } from "../../vendor/preact.js";
import { DEBOUNCE_MS, useQuery } from "../hooks.js";
import { formatMetric, getMetric, isUnknown } from "../metrics.js";
import { formatPercent } from "../numbers.js";
import { Alert, Bar, InlineMarkup, Progress, Select } from "../widgets.js";
import { rewriteCliHints, capitalise, formatName, getTitle } from "../formatting.js";

const MAX_FRACTION_LENGTH = 17;

export const NO_OBJECTIVE_MESSAGE =
  "Nothing to play for: no outcome is a win, and there is no score.";

export const hasObjective = (scene) => scene.score || scene.outcomes.some((outcome) => outcome.win);

/** Name each kind of play that the figures in `oddsList` are for. */
export function describePlay(oddsList) {
  const plays = new Set(oddsList.map((odds) => odds.play ?? "best"));
  return capitalise(`${[...plays].sort().join(" or ") || "best"} play`);
}

/** Return the confidence interval or the bounds of an inexact result. */
export const getUncertainty = (odds, { field }) => odds.intervals?.[field] ?? odds.bounds?.[field];

function describeAccuracy(odds, { field, formatRange }) {
  if (odds.exact)
    return odds[field].includes("/") && odds[field].length <= MAX_FRACTION_LENGTH
      ? `exactly ${odds[field]}`
      : "exact";
  const [interval, bounds] = [odds.intervals?.[field], odds.bounds?.[field]];
  const parts = [
    interval && `95% interval ${formatRange(interval)}`,
    bounds && `bounds ${formatRange(bounds)}`,
    rewriteCliHints(odds.method),
  ];
  return parts.filter(Boolean).join("; ");
}

function Chart({ odds, scene, isStale }) {
  const metric = getMetric(scene);
  const caption = isUnknown(odds, metric)
    ? "chance to win: no way to win was found"
    : metric.caption + (odds.play ? `, by ${odds.play} play` : "");
  const renderBar = ([name, probability]) => {
    const label = getTitle(scene.outcomes.find((outcome) => outcome.name === name) ?? { name });
    return html`<${Bar} label=${label} fraction=${probability} valueText=${(odds.exact ? "" : "≈") + formatPercent(probability)} isGood=${odds.goal.includes(name)} />`;
  };
  return html`
    ${hasObjective(scene) ? html`<p class="headline"><strong>${formatMetric(odds, metric)}</strong> ${caption}</p>` : html`<p>${NO_OBJECTIVE_MESSAGE}</p>`}
    <p class="certainty faint small">${isStale ? "Out of date" : html`<${InlineMarkup} text=${describeAccuracy(odds, metric)} />`}</p>
    ${odds.mixed && html`<p class="best faint small">Best play mixes its moves, and other mixes may be as good. They give this same headline, but the figures below may differ.</p>`}
    ${odds.best && html`<p class="best small">${describePlay([odds.best])} gives <b>${formatMetric(odds.best, metric)}</b>.</p>`}
    ${(Object.keys(odds.outcomes).length > 1 || !hasObjective(scene)) && Object.entries(odds.outcomes).map(renderBar)}`;
}

/** With no `body`, the last odds stay, marked as stale. */
export function Odds({ id, body, scene }) {
  const { value, error, isStale, stop } = useQuery(body && ["POST", "odds", body], {
    delay: DEBOUNCE_MS,
  });
  const hasChart = value && getMetric(scene).field in value;
  return html`
    <div id=${id} class=${isStale ? "odds stale" : "odds"} aria-live="polite" aria-busy=${isStale}>
      <${Alert} error=${error} />
      ${hasChart && html`<${Chart} odds=${value} scene=${scene} isStale=${isStale} />`}
      ${!hasChart && !error && body && html`<p class="pending">Working it out…</p>`}
      ${isStale && body && html`<${Progress} key=${JSON.stringify(body)} onStop=${stop} />`}
    </div>`;
}

export const formatTactics = (name) => capitalise(formatName(name ?? "best play"));

export const TacticsSelect = ({ setup }) =>
  setup.scene.tactics?.length > 0 &&
  html`
    <label class="field">
      Players follow
      <${Select} values=${[undefined, ...setup.scene.tactics]} value=${setup.tactics} formatLabel=${formatTactics} onChange=${(tactics) => setup.update({ tactics })} />
    </label>`;
