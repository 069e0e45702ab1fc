// Offer the legal moves, each in the form that fits its arguments.

import { html, useState } from "../../vendor/preact.js";
import { ActionButton, Form, Select } from "../widgets.js";
import { formatName, formatValue, getTitle } from "../formatting.js";
import { FormulaInput, FormulaKeys } from "./formula.js";

const MAX_BUTTONS = 20;

const Heading = ({ move }) =>
  html`<b>${getTitle(move)}</b>${move.help && html`<small>${move.help}</small>`}`;

/** Return an argument's values if there are at most `MAX_BUTTONS`, and otherwise false. */
function listButtonValues({ options, range }) {
  const count = options?.length ?? (range ? range[1] - range[0] + 1 : Infinity);
  return (
    count <= MAX_BUTTONS &&
    (options ?? Array.from({ length: count }, (_, index) => String(range[0] + index)))
  );
}

/** Return the value of `arg`: `entered`, unless a ruling has invalidated it, or the default. */
function resolveValue(arg, entered) {
  if (arg.some_of) return entered?.optionsKey === String(arg.some_of) ? entered.indexes : [];
  if (arg.options) return arg.options.includes(entered) ? entered : (arg.default ?? arg.options[0]);
  return entered ?? arg.default ?? arg.range?.[0] ?? "";
}

const formatArgument = (arg, value) =>
  arg.some_of ? value.map((index) => arg.some_of[index]).join(", ") || "none" : value;

const isComplete = ({ count }, value) =>
  !count || (count[0] <= value.length && value.length <= count[1]);

function MultiSelect({ arg, value, onChange }) {
  const [low, high] = arg.count;
  const toggle = (index) =>
    onChange({
      optionsKey: String(arg.some_of),
      indexes: value.includes(index)
        ? value.filter((selected) => selected !== index)
        : [...value, index],
    });
  const countText =
    low === high ? low : !low && high >= arg.some_of.length ? "any" : `${low} to ${high}`;
  return html`
    <div class="picks" role="group" aria-label=${formatName(arg.name)}>
      <div class="row keys">
        ${arg.some_of.map((text, index) => html`<button type="button" class="key pick" aria-pressed=${value.includes(index)} onClick=${() => toggle(index)}>${formatName(text)}</button>`)}
      </div>
      <small>${`Tap ${countText}: ${value.length} chosen`}</small>
    </div>`;
}

function Field({ arg, value, onChange }) {
  const onInput = (event) => onChange(event.target.value);
  if (arg.some_of) return html`<${MultiSelect} ...${{ arg, value, onChange }} />`;
  if ("text" in arg)
    return html`<label class="free-text"><small>${arg.text}</small><input required maxlength="900" autocomplete="off" value=${value} onInput=${onInput} /></label>`;
  if (arg.formula) {
    return html`<${FormulaInput} label=${formatName(arg.name)} value=${value} onInput=${onInput} />`;
  }
  const control = arg.options
    ? html`<${Select} values=${arg.options} value=${value} onChange=${onChange} />`
    : html`<input type="number" required min=${arg.range[0]} max=${arg.range[1]} value=${value} onInput=${onInput} />`;
  return html`<label><small>${formatName(arg.name)}</small>${control}</label>`;
}

function MoveForm({ move, play }) {
  const [entered, setEntered] = useState([]);
  const fields = move.args.map((arg, index) => ({
    arg,
    value: resolveValue(arg, entered[index]),
    onChange: (value) => setEntered((previous) => Object.assign([...previous], { [index]: value })),
  }));
  const submit = async () =>
    (await play(
      [move.name, ...fields.map((field) => formatArgument(field.arg, field.value))].join(" "),
    )) && setEntered([]);
  return html`
    <${Form} class="move wide" data-move=${move.name} onSubmit=${submit}>
      <div><${Heading} move=${move} /></div>
      <div class="row entry">
        ${fields.map((field) => html`<${Field} ...${field} />`)}
        <${ActionButton} class="primary" disabled=${!fields.every((field) => isComplete(field.arg, field.value))}>Play<//>
      </div>
      ${fields.map((field) => field.arg.formula && html`<${FormulaKeys} numbers=${field.arg.formula} text=${field.value} onChange=${field.onChange} />`)}
    <//>`;
}

export function Move({ move, play }) {
  const [arg, ...others] = move.args;
  if (!arg)
    return html`<${ActionButton} class="move" data-move=${move.name} onClick=${() => play(move.name)}><${Heading} move=${move} /><//>`;
  const values = !others.length && listButtonValues(arg);
  if (!values) return html`<${MoveForm} move=${move} play=${play} />`;
  const renderButton = (value) => html`
    <${ActionButton} key=${value} class=${value === arg.default ? "usual" : undefined} onClick=${() => play(`${move.name} ${value}`)}>${formatValue(value)}<//>`;
  return html`
    <div class="move" role="group" aria-label=${getTitle(move)} data-move=${move.name}>
      <${Heading} move=${move} />
      <div class="row choices">${values.map(renderButton)}</div>
    </div>`;
}
