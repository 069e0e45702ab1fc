// Format names, values and diagnostics for display.

/** Format an identifier from a ruleset as words. */
export const formatName = (name) => String(name).replaceAll("_", " ");

export const capitalise = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export const getTitle = ({ title, name }) => title ?? capitalise(formatName(name));

export const formatSeat = (seat) => (seat === "gm" ? "GM" : formatName(seat ?? "onlooker"));

export const formatList = (items) => new Intl.ListFormat("en-GB").format(items);

export const formatDate = (time) =>
  new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

export const isRecord = (value) =>
  value !== null && typeof value === "object" && !Array.isArray(value);

/** Format the API's fraction, such as "15/2", as a decimal if a short one is exact. */
function formatFraction(text) {
  const [numerator, denominator] = text.split("/").map(Number);
  const isExact = Number.isSafeInteger(numerator * 1000) && 1000 % denominator === 0;
  return isExact ? String(numerator / denominator) : text;
}

export const isFraction = (value) => typeof value === "string" && /^-?\d+\/\d+$/.test(value);

export function formatValue(value) {
  if (isFraction(value)) return formatFraction(value);
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (Array.isArray(value)) return value.map(formatValue).join(", ") || "–";
  if (isRecord(value))
    return formatValue(
      Object.entries(value).map(([name, field]) => `${name} ${formatValue(field)}`),
    );
  return value === null ? "–" : formatName(value);
}

const OPTION_LABELS = { scene: "the scene", set: "the setting", faces: "dice that show" };

const describeOptions = (options) =>
  options.replace(
    / ?--(scene|set|faces) /g,
    (_, name, offset) => `${offset ? ", " : ""}${OPTION_LABELS[name]} `,
  );

// The engine's hints name CLI commands. These rewrites name the page's controls instead.
const CLI_HINT_REWRITES = [
  [/`hackdsl list` shows those shipped/, "the Lobby lists those on offer"],
  [
    /roll on its tables with `hackdsl roll --in`, or add `states`/,
    "add `states` to make a game of it",
  ],
  [/`--budget` raises the work allowed/, "narrow the inputs' ranges to have it all checked"],
  [/give them in a file, as in `--with .*/, "fill in the grid, or press Open a sheet"],
  [/, or give it with `--set`/, ""],
  [/then fix it with --set/, "then change it with Set at the table"],
  [/`undo` takes back/, "the GM's Undo takes back"],
  [/to see it, just play/, "to see it, press Play it"],
  [/`(--(?:scene|set|faces) [^`]*)`/, (_, options) => describeOptions(options)],
];

export const rewriteCliHints = (text) =>
  CLI_HINT_REWRITES.reduce((result, pair) => result.replace(...pair), text);

export const formatDiagnostic = ({ message, hint }) =>
  rewriteCliHints(capitalise(message) + (hint ? ` — ${hint}` : ""));
