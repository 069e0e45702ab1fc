// The odds of a dice expression. The expression is part of the route, so the URL can be shared.

import { html } from "../../vendor/preact.js";
import { DEBOUNCE_MS, useQuery, useTitle } from "../hooks.js";
import { formatDecimal, toNumber, formatPercent, formatPercentRange } from "../numbers.js";
import { buildLink, replaceRoute } from "../route.js";
import { Alert, Bar, Checkbox, InlineMarkup, Progress } from "../widgets.js";
import { rewriteCliHints } from "../formatting.js";

const EXAMPLES = ["2d6", "4d6kh3", "2d20kh1 + 5 >= 15", "3d6!", "count(8d10 >= 7)"];

function Chart({ odds, atLeast }) {
  const prefix = odds.exact ? "" : "≈";
  const field = atLeast && odds.mean !== null ? "at_least" : "chance";
  const maximum = Math.max(...odds.rows.map((row) => toNumber(row[field])));
  const formatRowValue = (row) => {
    const interval = row.intervals ? ` (${formatPercentRange(row.intervals[field])})` : "";
    return prefix + formatPercent(row[field]) + interval;
  };
  return html`
    ${
      odds.mean !== null &&
      html`
      <p class="headline"><strong>${prefix}${formatDecimal(odds.mean)}</strong> on average</p>`
    }
    <p class="certainty faint small">
      ${odds.deviation !== null && `standard deviation ${formatDecimal(odds.deviation)}; `}
      <${InlineMarkup} text=${rewriteCliHints(odds.method ?? "exact")} />
    </p>
    <div class="rows">
      ${odds.rows.map((row) => html`<${Bar} label=${field === "chance" ? row.label : row.label.split(" to ")[0]} fraction=${toNumber(row[field]) / maximum} valueText=${formatRowValue(row)} isGood />`)}
    </div>`;
}

export function Dice({ roll = "", least: cumulative }) {
  const expression = roll.trim() || EXAMPLES[0];
  const { value, error, isStale, stop } = useQuery(["POST", "dice", { expression }], {
    delay: DEBOUNCE_MS,
  });
  const updateRoute = (fields) =>
    replaceRoute(buildLink({ page: "dice", roll, least: cumulative, ...fields }));
  useTitle(expression);
  return html`
    <main id="dice" class="page narrow">
      <h1>Dice odds</h1>
      <input class="expression" aria-label="Dice" placeholder=${EXAMPLES[0]} autocomplete="off" autocapitalize="off" spellcheck=${false}
        value=${roll} onInput=${(event) => updateRoute({ roll: event.target.value })} />
      <p class="row small">
        ${EXAMPLES.map((roll) => html`<a href=${buildLink({ page: "dice", roll, least: cumulative })}><code>${roll}</code></a>`)}
        <a href=${buildLink({ page: "manual", read: "expressions" })}>All the notation</a>
      </p>
      <${Checkbox} checked=${Boolean(cumulative)} onChange=${(isOn) => updateRoute({ least: isOn && "yes" })}>Show the chance of at least each result<//>
      <div class=${isStale ? "card odds stale" : "card odds"} aria-busy=${isStale}>
        <${Alert} error=${error} />
        ${value ? html`<${Chart} odds=${value} atLeast=${cumulative} />` : !error && html`<p class="faint">Working it out…</p>`}
        ${isStale && html`<${Progress} key=${expression} onStop=${stop} />`}
      </div>
    </main>`;
}
