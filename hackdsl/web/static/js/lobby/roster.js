// A roster as a grid: add and remove rows, paste from a spreadsheet, and save it in the browser.

import { html, useRef, useState } from "../../vendor/preact.js";
import { callApi } from "../api.js";
import { listKeys, readJson, writeItem, writeJson } from "../storage.js";
import { Alert, FileButton } from "../widgets.js";
import { capitalise, formatName, getTitle } from "../formatting.js";
import { appendCopy, Bestiary } from "./bestiary.js";
import { toGrid } from "./setup.js";

const STORAGE_PREFIX = "roster:";

// The open bestiary of each roster, by name. It outlives the form, for the next encounter.
const openBestiaries = new Map();

/** `field` is a column's name, or `null` for the row's name. */
const withCell = (row, field, text) =>
  field === null ? { ...row, name: text } : { ...row, cells: { ...row.cells, [field]: text } };

const encodeBase64 = (file) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(",")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(new Blob([file]));
  });

/** Enter moves down a row and Shift+Enter up, as in a spreadsheet. Neither submits the form. */
function moveFocusOnEnter(event) {
  if (event.key !== "Enter" || event.isComposing) return;
  event.preventDefault();
  const cell = event.target.closest("td");
  const row = cell.parentElement[event.shiftKey ? "previousElementSibling" : "nextElementSibling"];
  const input = row?.cells[cell.cellIndex].querySelector("input");
  input?.focus();
  input?.select();
}

/** Prompt for a name that is unused, or whose rows the user agrees to replace. */
function askForStorageName(title) {
  const readRows = (name) => readJson(STORAGE_PREFIX + name, null);
  let suggestion = title;
  for (let number = 2; readRows(suggestion); number++) suggestion = `${title} ${number}`;
  const name = prompt("Keep these rows in this browser, under what name?", suggestion)?.trim();
  const rowNames = name && readRows(name)?.map((row) => row.name);
  if (!rowNames || confirm(`${name} is already kept, with ${rowNames.join(", ")}. Replace it?`))
    return name;
  return askForStorageName(title);
}

function SavedRosters({ roster, grid, onChange }) {
  const hasMatchingColumns = (key) =>
    readJson(key, []).some((row) => roster.columns.some((column) => column.name in row.cells));
  const saveRoster = () => {
    const name = askForStorageName(getTitle(roster));
    if (name) writeJson(STORAGE_PREFIX + name, grid);
  };
  const renderSavedRoster = (key) => {
    const name = key.slice(STORAGE_PREFIX.length);
    return html`
      <span class="kept" key=${key}>
        <button type="button" onClick=${() => onChange(readJson(key, grid))}>Use ${name}</button>
        <button type="button" aria-label="Forget ${name}" onClick=${() => confirm(`Forget ${name}?`) && writeItem(key, null)}>×</button>
      </span>`;
  };
  return html`
    <button type="button" onClick=${saveRoster}>Keep for next time</button>
    ${listKeys(STORAGE_PREFIX).filter(hasMatchingColumns).map(renderSavedRoster)}`;
}

/** `sceneFields` are the request fields that identify the roster's scene. */
export function Roster({ roster, sceneFields, grid, onChange }) {
  const [feedback, setFeedback] = useState({});
  const [bestiary, setBestiary] = useState(openBestiaries.get(roster.name));
  // Other inputs may change while a request is pending, so its result uses the latest callback.
  const latestOnChange = useRef();
  latestOnChange.current = onChange;
  const updateBestiary = (value) => {
    openBestiaries.set(roster.name, value);
    setBestiary(value);
  };
  const readInput = async (fields) => {
    setFeedback({});
    try {
      const body = { ...sceneFields, roster: roster.name, rows: grid, ...fields };
      const result = await callApi("POST", "roster", { body });
      if (result.bestiary) updateBestiary({ fileName: fields.file.name, rows: result.bestiary });
      else latestOnChange.current(result.rows);
      setFeedback({ notes: result.notes });
    } catch (error) {
      setFeedback({ error });
    }
  };
  const openFile = async (file, isBestiary = false) =>
    readInput({
      file: { name: file.name, base64: await encodeBase64(file) },
      is_bestiary: isBestiary,
    });
  const openOwnBestiary = () =>
    updateBestiary({ fileName: "the rules", rows: toGrid(roster.bestiary) });
  // The first pick replaces the ruleset's own rows, which are only an example.
  const isDefault = JSON.stringify(grid) === JSON.stringify(toGrid(roster.rows));
  const pickRow = (row) => onChange(appendCopy(isDefault ? [] : grid, row));
  const fields = [null, ...roster.columns.map((column) => column.name)];
  const getRowLabel = (index) => grid[index].name || `row ${index + 1}`;
  const renderCell = (row, rowIndex, field, columnIndex) => {
    const onPaste = (event) => {
      const clipboardText = event.clipboardData.getData("text/plain");
      if (!/[\t\n]/.test(clipboardText.trim())) return;
      event.preventDefault();
      readInput({ pasted: clipboardText, row_index: rowIndex, column_index: columnIndex });
    };
    const text = field === null ? row.name : (row.cells[field] ?? "");
    return html`
      <td>
        <input aria-label=${field === null ? `Name in row ${rowIndex + 1}` : `${formatName(field)} of ${getRowLabel(rowIndex)}`} autocomplete="off"
          value=${text} style=${{ "--letters": text.length }} onPaste=${onPaste} onKeyDown=${moveFocusOnEnter} enterkeyhint="next"
          onInput=${(event) => onChange(grid.with(rowIndex, withCell(row, field, event.target.value)))} />
      </td>`;
  };
  const renderRow = (row, index) => html`
    <tr>
      ${fields.map((field, columnIndex) => renderCell(row, index, field, columnIndex))}
      <td><button type="button" class="quiet" aria-label="Remove ${getRowLabel(index)}" onClick=${() => onChange(grid.toSpliced(index, 1))}>×</button></td>
    </tr>`;
  const addRow = () =>
    onChange([
      ...grid,
      {
        name: `${getTitle(roster)} ${grid.length + 1}`,
        cells: (grid.at(-1) ?? { cells: Object.values(roster.rows)[0] }).cells,
      },
    ]);
  return html`
    <section class="card roster stack" data-roster=${roster.name}>
      <div>
        <h2>${getTitle(roster)} ${roster.secret && html`<span class="chip secret">secret</span>`}</h2>
        <small>${roster.ask} You can paste cells from a spreadsheet.</small>
      </div>
      <div class="scroller">
        <table>
          <thead><tr>${fields.map((field) => html`<th scope="col" class="label">${formatName(field ?? "name")}</th>`)}<td></td></tr></thead>
          <tbody>${grid.map(renderRow)}</tbody>
        </table>
      </div>
      <div class="row">
        <button type="button" onClick=${addRow}>Add a row</button>
        ${roster.bestiary && html`<button type="button" onClick=${openOwnBestiary}>Choose from the rules</button>`}
        <${FileButton} onFile=${openFile}>Open a sheet<//>
        <${FileButton} onFile=${(file) => openFile(file, true)}>Choose from a bestiary<//>
        <${SavedRosters} roster=${roster} grid=${grid} onChange=${onChange} />
      </div>
      ${bestiary && html`<${Bestiary} bestiary=${bestiary} columns=${roster.columns} onPick=${pickRow} onClose=${() => updateBestiary(undefined)} />`}
      ${feedback.notes?.length > 0 && html`<small class="roster-notes" role="status">${feedback.notes.map((note) => html`<span>${capitalise(note)}.</span>`)}</small>`}
      <${Alert} error=${feedback.error} />
    </section>`;
}
