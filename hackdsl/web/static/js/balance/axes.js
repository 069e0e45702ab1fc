// The inputs and roster cells that can be varied, and the values to try for each.

import { toNumber } from "../numbers.js";
import { formatValue, formatName, getTitle } from "../formatting.js";

// The default range, in steps to each side of the current value.
const DEFAULT_RADIUS = 5;

/** Return whether `other`, in another ruleset, takes every value that `input` does by name. */
const isSameInput = (input, other) =>
  other.name === input.name &&
  other.kind === input.kind &&
  (input.options ?? []).every((option) => other.options.includes(option));

function createInputAxis(input, setup) {
  const axis = {
    key: input.name,
    name: input.name,
    label: getTitle(input),
    apply: (values, value) => ({ ...values, [input.name]: value }),
    existsIn: (scene) => scene.inputs.some((other) => isSameInput(input, other)),
  };
  if (input.kind !== "number") return { ...axis, options: input.options ?? [false, true] };
  const [low, high] = input.range?.map(toNumber) ?? [];
  return {
    ...axis,
    low,
    high,
    step: String(input.step ?? 1),
    current: toNumber(setup.getValue(input)) || 0,
  };
}

function createCellAxes(roster, setup) {
  const grid = setup.getGrid(roster);
  const createAxis = (row, index, { name }) => ({
    key: JSON.stringify([roster.name, row.name, name]),
    name: [roster.name, row.name, name].join("."),
    label: `${row.name}: ${formatName(name)}`,
    existsIn: (scene) =>
      scene.rosters.some(
        (other) =>
          other.name === roster.name && other.columns.some((column) => column.name === name),
      ),
    step: "1",
    current: Number(row.cells[name]),
    apply(values, value) {
      const rows = Array.isArray(values[roster.name]) ? values[roster.name] : grid;
      return {
        ...values,
        [roster.name]: rows.with(index, {
          ...rows[index],
          cells: { ...rows[index].cells, [name]: String(value) },
        }),
      };
    },
  });
  return grid.flatMap((row, index) =>
    roster.columns
      .filter((column) => /^-?\d+$/.test(row.cells[column.name]))
      .map((column) => createAxis(row, index, column)),
  );
}

/** Each axis has a `key` that survives the removal of other rows, its setting's `name`, a
 * `label`, `existsIn(scene)`, and `apply`, which returns form values with its value set.
 */
export const listAxes = (setup) => [
  ...setup.scene.inputs.map((input) => createInputAxis(input, setup)),
  ...(setup.scene.rosters ?? []).flatMap((roster) => createCellAxes(roster, setup)),
];

export function getDefaultRange({ low, high, step, current }) {
  const radius = DEFAULT_RADIUS * toNumber(step);
  if (high - low <= 2 * radius) return [low, high];
  const first = Math.max(
    low ?? (current > 0 ? Math.min(current, 1) : -Infinity),
    Math.min(current - radius, (high ?? Infinity) - 2 * radius),
  );
  return [first, first + 2 * radius].map((bound) => Number(bound.toFixed(6)));
}

/** Return at most `maxCount` evenly spaced values, which include both ends of the range. */
export function sampleAxis(axis, [from, to], maxCount) {
  if (axis.options) return axis.options.slice(0, maxCount);
  const [numerator, denominator = 1] = axis.step.split("/").map(Number);
  const origin = axis.low ?? 0;
  const countSteps = (end) =>
    ((Math.min(Math.max(end, axis.low ?? end), axis.high ?? end) - origin) * denominator) /
    numerator;
  const [first, last] = [from, to]
    .map((end) => Math.round(countSteps(Number(end))))
    .sort((a, b) => a - b);
  const stride = Math.max(1, Math.ceil((last - first) / (maxCount - 1)));
  return Array.from({ length: Math.ceil((last - first) / stride) + 1 }, (_, index) => {
    const scaledValue = origin * denominator + Math.min(first + index * stride, last) * numerator;
    return Number.isInteger((scaledValue * 1000) / denominator)
      ? scaledValue / denominator
      : `${Math.round(scaledValue)}/${denominator}`;
  });
}

export const formatPoint = (axes, point) =>
  axes.map((axis, index) => `${axis.label} ${formatValue(point[index])}`).join(", ");
