// The form for a ruleset's scene, inputs and rosters.

import { html } from "../../vendor/preact.js";
import { toNumber } from "../numbers.js";
import { Select } from "../widgets.js";
import { capitalise, formatList, formatName, getTitle } from "../formatting.js";
import { Roster } from "./roster.js";
import { isDecimal } from "./setup.js";

function Control({ input, value, onChange }) {
  const id = `input-${input.name}`;
  if (input.kind === "truth") {
    return html`<input id=${id} type="checkbox" checked=${String(value) === "true"} onChange=${(event) => onChange(event.target.checked)} />`;
  }
  if (input.kind === "option")
    return html`<${Select} id=${id} values=${input.options} value=${value} onChange=${onChange} />`;
  const onInput = (event) => onChange(event.target.value);
  if (!isDecimal(input)) return html`<input id=${id} required value=${value} onInput=${onInput} />`;
  const [min, max] = (input.range ?? []).map(toNumber);
  return html`<input id=${id} type="number" required min=${min} max=${max} step=${toNumber(input.step ?? 1)}
    value=${String(value).includes("/") ? toNumber(value) : value} onInput=${onInput} />`;
}

function Field({ input, setup }) {
  const isCarried =
    Object.hasOwn(setup.carried, input.name) && !Object.hasOwn(setup.settings, input.name);
  return html`
    <label class="field">
      <span>
        ${getTitle(input)} ${isCarried && html`<span class="chip">carried</span>`}
        ${input.ask && html`<small>${input.ask}</small>`}
      </span>
      <${Control} input=${input} value=${setup.getValue(input)} onChange=${(value) => setup.setValues({ [input.name]: value })} />
    </label>`;
}

function Scenes({ setup }) {
  const renderOption = (scene) => html`
    <label class="scene">
      <input type="radio" name="scene" value=${scene.scene} checked=${scene === setup.scene} onChange=${() => setup.update({ scene: scene.scene })} />
      <span>${capitalise(formatName(scene.scene))}<small>${[scene.title, scene.about].filter(Boolean).join(". ")}</small></span>
    </label>`;
  return html`<fieldset class="scenes"><legend class="label">Scene</legend>${setup.scenes.map(renderOption)}</fieldset>`;
}

/** Offers back the typed values that a changed default has replaced. */
function SupersededValues({ setup, declarations }) {
  const superseded = declarations.filter(({ name }) => setup.isSuperseded(name));
  const values = superseded.map(({ name }) => [name, setup.choices.values[name]]);
  return (
    superseded.length > 0 &&
    html`
    <p id="superseded" class="note row spread">
      <span>${`The rules have a new default for ${formatList(superseded.map(getTitle))}.`}</span>
      <button type="button" onClick=${() => setup.setValues(Object.fromEntries(values))}>Use what I entered</button>
    </p>`
  );
}

export function Inputs({ rules, setup }) {
  const { inputs = [], rosters = [] } = setup.scene ?? {};
  const isChanged = Object.keys(setup.choices.values).length > 0;
  return html`
    <div id="inputs" class="stack">
      ${setup.scenes.length > 1 && html`<${Scenes} setup=${setup} />`}
      <${SupersededValues} setup=${setup} declarations=${[...rosters, ...inputs]} />
      ${rosters.map((roster) => html`<${Roster} key=${roster.name} roster=${roster} sceneFields=${{ ...rules, scene: setup.scene.scene }} grid=${setup.getGrid(roster)} onChange=${(grid) => setup.setValues({ [roster.name]: grid })} />`)}
      ${inputs.length > 0 && html`<div class="card fields">${inputs.map((input) => html`<${Field} key=${input.name} input=${input} setup=${setup} />`)}</div>`}
      ${!inputs.length && !rosters.length && html`<p class="card faint">There is nothing to set.</p>`}
      ${isChanged && html`<button type="button" class="quiet reset" onClick=${() => setup.update({ values: {}, baselines: {} })}>Back to the defaults</button>`}
    </div>`;
}
