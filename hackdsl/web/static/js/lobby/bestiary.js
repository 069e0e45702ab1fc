// Search a bestiary, and add its rows to a roster's grid.

import { html, useState } from "../../vendor/preact.js";
import { formatName } from "../formatting.js";

const MAX_MATCHES = 6;

const toSearchKey = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().trim();

/** Return the rows whose names contain each word of `query`, those that start with it first. */
function findMatches(rows, query) {
  const key = toSearchKey(query);
  const words = key.split(/\s+/);
  const getRank = ({ name }) => (toSearchKey(name).startsWith(key) ? name.length : Infinity);
  const matches = rows.filter(({ name }) =>
    words.every((word) => toSearchKey(name).includes(word)),
  );
  return key ? matches.toSorted((first, second) => getRank(first) - getRank(second) || 0) : matches;
}

/** Append a copy of `row`. Several copies are numbered from 1, as `--pick` numbers them. */
export function appendCopy(grid, row) {
  const names = new Set(grid.map(({ name }) => name));
  const takeNumberedName = () => {
    let number = 1;
    while (names.has(`${row.name} ${number}`)) number += 1;
    names.add(`${row.name} ${number}`);
    return `${row.name} ${number}`;
  };
  if (!names.has(row.name) && !names.has(`${row.name} 1`)) return [...grid, row];
  return [...grid, row].map((entry) =>
    entry.name === row.name ? { ...entry, name: takeNumberedName() } : entry,
  );
}

export function Bestiary({ bestiary: { fileName, rows }, columns, onPick, onClose }) {
  const [query, setQuery] = useState("");
  const matches = findMatches(rows, query);
  const onKeyDown = (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    if (query.trim() && matches.length) onPick(matches[0]);
  };
  const renderMatch = (row) => html`
    <li>
      <span>
        <b>${row.name}</b>
        <small>${columns.map(({ name }) => `${formatName(name)} ${row.cells[name] ?? ""}`).join(" · ")}</small>
      </span>
      <button type="button" aria-label="Add ${row.name}" onClick=${() => onPick(row)}>Add</button>
    </li>`;
  const hiddenCount = matches.length - MAX_MATCHES;
  return html`
    <div class="bestiary stack">
      <div class="row">
        <input type="search" aria-label="Search ${fileName}" placeholder="Search ${fileName}" autocomplete="off"
          value=${query} onInput=${(event) => setQuery(event.target.value)} onKeyDown=${onKeyDown} />
        <button type="button" class="quiet" aria-label="Close ${fileName}" onClick=${onClose}>×</button>
      </div>
      <ul>${matches.slice(0, MAX_MATCHES).map(renderMatch)}</ul>
      <small role="status">
        ${hiddenCount > 0 ? `And ${hiddenCount.toLocaleString("en")} more. Type to find one.` : matches.length ? "" : "No name matches."}
      </small>
    </div>`;
}
