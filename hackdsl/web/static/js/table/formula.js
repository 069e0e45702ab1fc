// An on-screen keypad for entering a formula.

import { html, useLayoutEffect, useRef } from "../../vendor/preact.js";

const OPERATOR_LABELS = {
  "+": "plus",
  "−": "minus",
  "×": "times",
  "÷": "divided by",
  "(": "open bracket",
  ")": "close bracket",
};

/** Format `number` as an operand, in brackets unless it is a non-negative integer. */
const formatOperand = (number) =>
  Number.isInteger(number) && number >= 0 ? String(number) : `(${number})`;

/** Return, for each of `numbers`, whether `text` already uses it. */
function markUsedOperands(numbers, text) {
  return numbers.map((number) => {
    const pattern = new RegExp(`(^|\\D)${formatOperand(number).replace(/[()]/g, "\\$&")}(?!\\d)`);
    const isUsed = pattern.test(text);
    text = text.replace(pattern, "$1#");
    return isUsed;
  });
}

export function FormulaInput({ label, value, onInput }) {
  const input = useRef();
  useLayoutEffect(() => {
    // A tapped key appends, so keep the end of a long formula in view.
    if (document.activeElement !== input.current)
      input.current.scrollLeft = input.current.scrollWidth;
  }, [value]);
  // A phone's own keyboard would cover the keys.
  return html`<input ref=${input} class="formula" aria-label=${label} inputmode="none" required autocomplete="off" value=${value} onInput=${onInput} />`;
}

export function FormulaKeys({ numbers, text, onChange }) {
  const renderKey = (kind, label, name, nextText) =>
    html`<button type="button" class=${kind} aria-label=${name} onClick=${() => onChange(nextText)}>${label}</button>`;
  // Adjacent numbers would be parsed as one.
  const separator = /\d$/.test(text) ? " " : "";
  return html`
    <div class="row keys">
      ${markUsedOperands(numbers, text).map((isUsed, index) => renderKey(isUsed ? "key number used" : "key number", numbers[index], undefined, text + separator + formatOperand(numbers[index])))}
    </div>
    <div class="row keys">
      ${Object.entries(OPERATOR_LABELS).map(([operator, name]) => renderKey("key", operator, name, text + operator))}
      ${renderKey("key", "⌫", "rub out", text.replace(/\s*(\d+|.)\s*$/u, ""))}
    </div>`;
}
