// The GM's controls: rulings, undo, the save, bots and the hint switch.

import { html, useState } from "../../vendor/preact.js";
import { Bots } from "../lobby/bots.js";
import { ActionButton, Alert, Checkbox, downloadFile, Form, Select } from "../widgets.js";
import { formatValue, formatName, getTitle } from "../formatting.js";
import { getEntries } from "./board.js";

/** Return each settable var or entry, keyed by its name in a ruling. */
function listTargets(vars) {
  // Vars that are on the board come first.
  const entries = Object.entries(vars).toSorted(
    ([, a], [, b]) => (a.show === false) - (b.show === false),
  );
  const targets = entries.flatMap(([name, variable]) => {
    const label = getTitle({ name, title: variable.title });
    const parts = getEntries(variable).map(([key, value]) => [
      `${name}[${key}]`,
      { label: `${label}: ${formatName(key)}`, currentText: formatValue(value) },
    ]);
    return parts.length ? parts : [[name, { label, currentText: variable.text }]];
  });
  return new Map(targets);
}

function SetForm({ table }) {
  const targets = listTargets(table.view.vars);
  const [{ selected, to }, setState] = useState({ to: "" });
  const set = targets.has(selected) ? selected : [...targets.keys()][0];
  const submit = async () =>
    to.trim() && (await table.play("gm", "rulings", { set, to })) && setState({ selected, to: "" });
  return (
    targets.size > 0 &&
    html`
    <${Form} id="set" class="row tight" onSubmit=${submit}>
      <${Select} aria-label="Var to change" values=${[...targets.keys()]} value=${set} formatLabel=${(target) => targets.get(target).label} onChange=${(selected) => setState({ selected, to })} />
      <input id="value" aria-label="New value" placeholder=${targets.get(set).currentText} autocomplete="off" value=${to} onInput=${(event) => setState({ selected, to: event.target.value })} />
      <${ActionButton}>Set<//>
    <//>`
  );
}

function GoForm({ table, controls: { places, titles } }) {
  const [destination, setDestination] = useState(places[0]);
  return html`
    <${Form} class="row tight" onSubmit=${() => table.play("gm", "rulings", { go: destination })}>
      <${Select} aria-label="State or outcome to go to" values=${places} value=${destination} formatLabel=${(name) => getTitle({ name, title: titles[name] })} onChange=${setDestination} />
      <${ActionButton}>Go to<//>
    <//>`;
}

export function GmPanel({ table, about, controls }) {
  const downloadSave = () =>
    table.tryAction("gm", async () =>
      downloadFile(
        `game-${controls.id}.json`,
        await table.send("GET", "table/save", { asText: true }),
      ),
    );
  const setBot = (seat, bot) =>
    table.configure(
      "gm",
      "bots",
      { seat, bot, defer_bots: true },
      { bots: { ...table.bots, [seat]: bot } },
    );
  const allowHints = (allowed) => table.configure("gm", "hints", { allowed }, { hints: allowed });
  return html`
    <section id="gm" class="side-panel">
      <h2 class="label">GM's screen</h2>
      ${!table.next && html`<${SetForm} table=${table} /><${GoForm} table=${table} controls=${controls} />`}
      <div class="row tight">
        ${!table.next && html`<${ActionButton} onClick=${() => table.play("gm", "undo", {})}>Undo<//>`}
        <button onClick=${downloadSave}>Download save</button>
      </div>
      <${Alert} id="ruling-refusal" error=${table.getError("gm")} />
      <${Checkbox} checked=${table.hints} onChange=${allowHints}>Players may ask for hints<//>
      <${Bots} scene=${about} bots=${table.bots} onChange=${setBot} />
    </section>`;
}
