// The report view: skill, a strategy, length, and the moves and settings that matter most.

import { html, useState } from "../../vendor/preact.js";
import { useQuery } from "../hooks.js";
import { hasObjective, NO_OBJECTIVE_MESSAGE } from "../lobby/odds.js";
import { Alert, downloadFile, InlineMarkup, Progress } from "../widgets.js";

const toPercent = (fraction) => `${100 * fraction}%`;

const renderBar = ({ origin, end, tone, interval }) => html`
  <rect class=${tone} x=${toPercent(Math.min(origin, end))} width=${toPercent(Math.abs(end - origin))} y="2" height="12" />
  <line class="origin" x1=${toPercent(origin)} x2=${toPercent(origin)} y2="100%" />
  ${interval && html`<line x1=${toPercent(interval[0])} x2=${toPercent(interval[1])} y1="50%" y2="50%" />`}`;

const renderRow = ({ cells: [label, ...cells], bars }) => html`
  <tr>
    <th scope="row">${label}</th>
    ${cells.map((text) => html`<td>${text}</td>`)}
    <td class="chart"><svg width="100%" height="16" aria-hidden="true">${bars.map(renderBar)}</svg></td>
  </tr>`;

const renderHeading = (text) => (text ? html`<th scope="col">${text}</th>` : html`<td></td>`);

const Table = ({ label, headings, rows }) => html`
  <div class="scroller" tabindex="0" role="group" aria-label=${label}>
    <table>
      ${headings.length > 0 && html`<thead><tr>${[...headings, ""].map(renderHeading)}</tr></thead>`}
      <tbody>${rows.map(renderRow)}</tbody>
    </table>
  </div>`;

function Section({ title, summary, headings, rows, steps, notes, leading_count: rowCount }) {
  const otherRows = rows.slice(rowCount);
  return html`
    <section>
      <h3>${title}</h3>
      ${summary.map((text) => html`<p>${text}</p>`)}
      <${Table} label=${title} headings=${headings} rows=${rows.slice(0, rowCount)} />
      ${
        otherRows.length > 0 &&
        html`<details><summary>${`${otherRows.length} more`}</summary><${Table} label=${title} headings=${headings} rows=${otherRows} /></details>`
      }
      ${steps.length > 0 && html`<p>The simple rules: follow the first that fits a legal move.</p><ol>${steps.map((text) => html`<li>${text}</li>`)}</ol>`}
      ${notes.map((text) => html`<p class="faint small"><${InlineMarkup} text=${text} /></p>`)}
    </section>`;
}

/**
 * `rules` are the request fields that identify the rules. A report can take a minute, so a change
 * of settings does not start another.
 */
export function Report({ rules, setup }) {
  const currentBody = { ...rules, ...setup.fields };
  const [body, setBody] = useState(currentBody);
  const isPlayedFor = hasObjective(setup.scene);
  const { value, error, isStale, stop } = useQuery(isPlayedFor && ["POST", "analyse", body]);
  if (!isPlayedFor) return html`<p class="faint">${NO_OBJECTIVE_MESSAGE}</p>`;
  const isOutdated = JSON.stringify(body) !== JSON.stringify(currentBody);
  return html`
    <div id="report" class="stack" aria-busy=${isStale}>
      ${isOutdated && html`<p class="row note">The rules or settings have changed since this report was begun. <button type="button" onClick=${() => setBody(currentBody)}>Update the report</button></p>`}
      <${Alert} error=${error} />
      ${isStale && html`<p class="pending">Working it out…</p><${Progress} key=${JSON.stringify(body)} onStop=${stop} />`}
      ${
        value &&
        !isStale &&
        html`
        ${value.sections.map((section) => html`<${Section} ...${section} />`)}
        <p><button type="button" onClick=${() => downloadFile("report.html", value.html)}>Download the report</button></p>`
      }
    </div>`;
}
