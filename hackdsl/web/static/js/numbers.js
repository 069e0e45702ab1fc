// Parse the API's numbers, and format probabilities as hackdsl/util/percentages.py does.

/**
 * Parse a number, a fraction such as "7/2" or a decimal into two BigInts, which cannot overflow.
 */
function parseRatio(value) {
  const [numerator, denominator = "1"] = (
    typeof value === "number" ? value.toFixed(20) : value
  ).split("/");
  const [integerDigits, decimals = ""] = numerator.split(".");
  return [BigInt(integerDigits + decimals), BigInt(denominator) * 10n ** BigInt(decimals.length)];
}

export function toNumber(value) {
  if (!String(value).includes("/")) return Number(value);
  const [numerator, denominator] = parseRatio(value);
  return Number((numerator * 10n ** 15n) / denominator) / 1e15;
}

/** Return the floor and the ceiling of `value * scale`. */
function getFloorAndCeiling(value, scale) {
  const [numerator, denominator] = parseRatio(value);
  const [quotient, remainder] = [
    (numerator * scale) / denominator,
    (numerator * scale) % denominator,
  ];
  return [quotient - BigInt(remainder < 0n), quotient + BigInt(remainder > 0n)].map(Number);
}

/** Round to the nearest tenth of a percent. Only 0 and 1 are formatted as 0% and 100%. */
export function formatPercent(probability) {
  const [floor, ceiling] = getFloorAndCeiling(probability, 1n);
  if (floor === ceiling) return `${floor * 100}%`;
  const percentage = toNumber(probability) * 100;
  return percentage < 0.05 ? "<0.1%" : percentage >= 99.95 ? ">99.9%" : `${percentage.toFixed(1)}%`;
}

/** Bounds round outwards, so that they still hold. */
export const formatPercentRange = ([low, high]) =>
  [getFloorAndCeiling(low, 1000n)[0], getFloorAndCeiling(high, 1000n)[1]]
    .map((permille) => formatPercent(`${permille}/1000`))
    .join(" to ");

const SIGNIFICANT_DIGITS = 4;

/** The decimal count that gives a mean four significant digits, as in hackdsl/util/decimals.py. */
function countDecimals(number) {
  const exponent = Math.floor(Math.log10(Math.abs(number) || 1));
  return Math.min(15, Math.max(2, SIGNIFICANT_DIGITS - 1 - exponent));
}

export function formatDecimal(value) {
  const number = toNumber(value);
  return String(Number(number.toFixed(countDecimals(number))));
}

export function formatDecimalRange([low, high]) {
  const scale = 10 ** countDecimals(Math.max(Math.abs(toNumber(low)), Math.abs(toNumber(high))));
  return [getFloorAndCeiling(low, BigInt(scale))[0], getFloorAndCeiling(high, BigInt(scale))[1]]
    .map((endpoint) => endpoint / scale)
    .join(" to ");
}
