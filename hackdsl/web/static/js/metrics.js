// The figure that a scene is played for, formatted as hackdsl/util/bounded_values.py does.

import { formatDecimal, formatDecimalRange, formatPercent, formatPercentRange } from "./numbers.js";

const WIN_METRIC = {
  field: "win",
  caption: "to win",
  format: formatPercent,
  formatRange: formatPercentRange,
};
const SCORE_METRIC = {
  field: "score",
  caption: "on average",
  format: formatDecimal,
  formatRange: formatDecimalRange,
};

/** Return the metric that `scene` is played for: its score, or the win probability. */
export const getMetric = (scene) => (scene.score ? SCORE_METRIC : WIN_METRIC);

export const isUnknown = (odds, { field }) => odds.qualifiers?.[field] === "unknown";

export function formatMetric(odds, { field, format, formatRange }) {
  const [value, qualifier] = [odds[field], odds.qualifiers?.[field]];
  if (!qualifier) return (odds.exact ? "" : "≈") + format(value);
  if (qualifier === "unknown") return qualifier;
  if (odds.intervals?.[field]) return `${qualifier} ≈${format(value)}`;
  // A certain bound is rounded outwards, so that it still holds.
  const endpoints = formatRange([value, value]).split(" to ");
  return `${qualifier} ${endpoints.at(qualifier === "at most" ? -1 : 0)}`;
}
