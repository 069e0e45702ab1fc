// The game's rosters. The GM can change a cell, and add or remove a row, as a ruling.

import { html, useState } from "../../vendor/preact.js";
import { formatName, formatValue, getTitle } from "../formatting.js";
import { ActionButton, Alert, Form } from "../widgets.js";

const CellField = ({ column, value, onInput }) => html`
  <label><small>${formatName(column)}</small><input autocomplete="off" value=${value} onInput=${(event) => onInput(event.target.value)} /></label>`;

/** Return `name` with the lowest number that makes it new among `rows`. */
function numberName(name, rows) {
  const stem = name.replace(/\s+\d+$/, "");
  let number = 2;
  while (Object.hasOwn(rows, `${stem} ${number}`)) number++;
  return `${stem} ${number}`;
}

/** Edit the cells of the row `name`, or of a new row if `isNew`. */
function RowForm({ roster, name, cells, isNew, table, onClose }) {
  const [draft, setDraft] = useState({ name, cells });
  const rule = (fields) => table.play(roster.name, "rulings", fields);
  const submit = async () => {
    if (isNew)
      return (
        (await rule({ roster: roster.name, add_row: draft.name, cells: draft.cells })) && onClose()
      );
    const rulings = Object.entries(draft.cells)
      .filter(([column, text]) => text !== cells[column])
      .map(([column, to]) => ({ set: `${roster.name}.${name}.${column}`, to }));
    if (await table.play(roster.name, "rulings", ...rulings)) onClose();
  };
  const renderCell = ({ name: column }) =>
    html`<${CellField} column=${column} value=${draft.cells[column]} onInput=${(text) => setDraft({ ...draft, cells: { ...draft.cells, [column]: text } })} />`;
  return html`
    <${Form} class="row-form" onSubmit=${submit}>
      ${isNew ? html`<${CellField} column="name" value=${draft.name} onInput=${(name) => setDraft({ ...draft, name })} />` : html`<b>${name}</b>`}
      ${roster.columns.map(renderCell)}
      <${Alert} error=${table.getError(roster.name)} />
      <div class="row tight">
        <${ActionButton} class="primary">${isNew ? "Add" : "Change"}<//>
        ${!isNew && html`<${ActionButton} type="button" onClick=${async () => (await rule({ roster: roster.name, remove_row: name })) && onClose()}>Remove<//>`}
        <button type="button" onClick=${onClose}>Cancel</button>
      </div>
    <//>`;
}

/** A secret roster comes without its cells, except to the GM. */
export function Roster({ roster, table }) {
  const [editedRow, setEditedRow] = useState();
  const canEdit = table.view.seat === "gm" && !table.next;
  const rows = Object.entries(roster.rows);
  const [lastName, lastCells] = rows.at(-1);
  const renderForm = (props) =>
    html`<${RowForm} ...${{ roster, table, ...props }} onClose=${() => setEditedRow(undefined)} />`;
  const renderRow = ([name, cells]) =>
    editedRow === name
      ? renderForm({ name, cells })
      : html`
        <div class="field">
          <p><b>${name}</b><small>${Object.keys(cells).length > 0 && formatValue(cells)}</small></p>
          ${canEdit && html`<button class="quiet" aria-label="Edit ${name}" onClick=${() => setEditedRow(name)}>Edit</button>`}
        </div>`;
  // No row has an empty name, so that stands for a new one.
  const renderAddition = () =>
    editedRow === ""
      ? renderForm({ name: numberName(lastName, roster.rows), cells: lastCells, isNew: true })
      : html`<button onClick=${() => setEditedRow("")}>Add a row</button>`;
  return html`
    <details class="roster-rows" data-roster=${roster.name}>
      <summary class="label">${getTitle(roster)}</summary>
      <div class="stack">${rows.map(renderRow)}${canEdit && renderAddition()}</div>
    </details>`;
}
