// Draw a sweep: curves along one axis, or a heat map over two.
// Each series has a `label` and `cells`; a cell has its `point`, and its `odds` or `error`.

import { html, useLayoutEffect, useRef, useState } from "../../vendor/preact.js";
import { getUncertainty } from "../lobby/odds.js";
import { formatMetric, isUnknown } from "../metrics.js";
import { formatDecimal, toNumber } from "../numbers.js";
import { formatDiagnostic, formatValue } from "../formatting.js";

const [HEIGHT, TOP, BOTTOM, LEFT, RIGHT] = [260, 12, 30, 46, 8];
const CHARACTER_WIDTH = 7.5;

/** Return the minimum and maximum of `getValues(odds)` over the solved cells. */
function getExtent(series, getValues) {
  const values = series
    .flatMap((entry) => entry.cells)
    .flatMap((cell) => (cell.odds ? getValues(cell.odds) : []))
    .map(toNumber);
  return values.length ? [Math.min(...values), Math.max(...values)] : [0, 1];
}

function getDomain(series, metric) {
  if (metric.field === "win") return [0, 1];
  const [low, high] = getExtent(series, (odds) => [
    odds.score,
    ...(getUncertainty(odds, metric) ?? []),
  ]);
  return [Math.floor(low), Math.max(Math.ceil(high), Math.floor(low) + 1)];
}

function useWidth() {
  const [element, [width, setWidth]] = [useRef(), useState(600)];
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) =>
      requestAnimationFrame(() => setWidth(entry.contentRect.width)),
    );
    observer.observe(element.current);
    return () => observer.disconnect();
  }, []);
  return [element, width];
}

function CellValue({ cell, metric }) {
  if (!cell.odds)
    return cell.error ? html`<span title=${formatDiagnostic(cell.error)}>refused</span>` : "…";
  const interval = !isUnknown(cell.odds, metric) && getUncertainty(cell.odds, metric);
  return html`${formatMetric(cell.odds, metric)}${interval && html`<small>${metric.formatRange(interval)}</small>`}`;
}

const DataTable = ({ axis, values, series, metric }) => html`
  <details>
    <summary>The figures</summary>
    <table class="figures">
      <thead><tr>${[axis, ...series].map((column) => html`<th scope="col">${column.label}</th>`)}</tr></thead>
      <tbody>
        ${values.map(
          (value, index) => html`
          <tr>
            <th scope="row">${formatValue(value)}</th>
            ${series.map((entry) => html`<td><${CellValue} cell=${entry.cells[index]} metric=${metric} /></td>`)}
          </tr>`,
        )}
      </tbody>
    </table>
  </details>`;

export function Curves({ axes: [axis], values: [values], series, metric, target, nearest }) {
  const [element, width] = useWidth();
  const [low, high] = getDomain(series, metric);
  const bandWidth = (width - LEFT - RIGHT) / values.length;
  const toX = (index) => LEFT + (index + 0.5) * bandWidth;
  const toY = (value) => TOP + ((high - toNumber(value)) / (high - low)) * (HEIGHT - TOP - BOTTOM);
  const labelEvery = Math.ceil(
    (CHARACTER_WIDTH * (1 + Math.max(...values.map((value) => formatValue(value).length)))) /
      bandWidth,
  );
  const renderGridLine = (value) => html`
    <line class="rule" x1=${LEFT} x2=${width - RIGHT} y1=${toY(value)} y2=${toY(value)} />
    <text class="tick" x=${LEFT - 8} y=${toY(value)}>${metric.field === "win" ? `${value * 100}%` : formatDecimal(value)}</text>`;
  const renderPoint = (cell, index) => {
    const interval = getUncertainty(cell.odds, metric);
    return html`
      ${interval && html`<path class="interval" d="M${toX(index) - 4} ${toY(interval[0])}h8m-4 0V${toY(interval[1])}m-4 0h8" />`}
      <circle cx=${toX(index)} cy=${toY(cell.odds[metric.field])} r=${cell === nearest ? 7 : 4}><title>${formatMetric(cell.odds, metric)}</title></circle>`;
  };
  const hasValue = (cell) => cell?.odds && !isUnknown(cell.odds, metric);
  const renderCurve = ({ cells }, seriesIndex) => {
    const formatSegment = (cell, index) =>
      hasValue(cell)
        ? `${hasValue(cells[index - 1]) ? "L" : "M"}${toX(index)} ${toY(cell.odds[metric.field])}`
        : "";
    return html`
      <g class="series series-${seriesIndex}">
        ${!axis.options && html`<path class="line" d=${cells.map(formatSegment).join("")} />`}
        ${cells.map((cell, index) => hasValue(cell) && renderPoint(cell, index))}
      </g>`;
  };
  return html`
    <figure ref=${element} class="curves">
      <svg width=${width} height=${HEIGHT} role="img" aria-label="The odds as ${axis.label} changes">
        ${[0, 1, 2, 3, 4].map((quarter) => renderGridLine(low + ((high - low) * quarter) / 4))}
        ${target >= low && target <= high && html`<line class="target" x1=${LEFT} x2=${width - RIGHT} y1=${toY(target)} y2=${toY(target)} />`}
        ${values.map((value, index) => index % labelEvery === 0 && html`<text x=${toX(index)} y=${HEIGHT - 12}>${formatValue(value)}</text>`)}
        ${series.map(renderCurve).reverse()}
      </svg>
      <figcaption class="row spread small">
        <span class="row legend">${series.map((entry, seriesIndex) => html`<span class="series-${seriesIndex}">${entry.label}</span>`)}</span>
        <span class="faint">${axis.label} →</span>
      </figcaption>
    </figure>
    <${DataTable} ...${{ axis, values, series, metric }} />`;
}

export function HeatMaps({ axes, values: [columnValues, rowValues], series, metric, nearest }) {
  const [low, high] = getExtent(series, (odds) => [odds[metric.field]]);
  const getIntensity = ({ odds }) =>
    odds ? (toNumber(odds[metric.field]) - low) / (high - low || 1) : 0;
  const renderCell = (cell) => html`
    <td class=${cell === nearest && "nearest"} style=${{ "--heat": getIntensity(cell) }}>
      <${CellValue} cell=${cell} metric=${metric} />
    </td>`;
  return series.map(
    ({ label, cells }) => html`
    <div class="scroller" tabindex="0" role="group" aria-label=${label}>
      <table class="heat">
        <caption><b>${label}</b>${`: ${axes[0].label} across, ${axes[1].label} down`}</caption>
        <thead><tr><td></td>${columnValues.map((value) => html`<th scope="col">${formatValue(value)}</th>`)}</tr></thead>
        <tbody>
          ${rowValues.map(
            (value, row) => html`
            <tr><th scope="row">${formatValue(value)}</th>${columnValues.map((_, index) => renderCell(cells[index * rowValues.length + row]))}</tr>`,
          )}
        </tbody>
      </table>
    </div>`,
  );
}
