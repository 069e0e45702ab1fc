// Components that several screens share.

import { html, useEffect, useRef, useState } from "../vendor/preact.js";
import { isBusy } from "./hooks.js";
import { toNumber } from "./numbers.js";
import { buildLink, route } from "./route.js";
import { isOnDevice } from "./transport.js";
import { formatDiagnostic, formatName } from "./formatting.js";

const PAGES = [
  ["Lobby", undefined],
  ["Workbench", "workbench"],
  ["Dice", "dice"],
  ["Manual", "manual"],
];

export const Logo = ({ alt = "" }) => html`<img src="static/icon.svg" alt=${alt} />`;

export const TopBar = () => html`
  <header class="bar">
    <a class="brand" href="#"><${Logo} /><span>hackdsl</span></a>
    <nav aria-label="Screens">
      ${PAGES.map(([name, page]) => html`<a href=${buildLink({ page })} aria-current=${route.value.page === page && "page"}>${name}</a>`)}
    </nav>
  </header>`;

/** Text in which `backticks` mark code. */
export const InlineMarkup = ({ text }) =>
  text
    .split(/`([^`]*)`/)
    .map((segment, index) => (index % 2 ? html`<code>${segment}</code>` : segment));

export const Alert = ({ error, id }) =>
  error &&
  html`
    <p id=${id} class="alert" role="alert">
      <${InlineMarkup} text=${formatDiagnostic(error)} />
      ${error.retry && html`<button type="button" class="retry" onClick=${error.retry}>Try again</button>`}
    </p>`;

/** Shown once a request has taken a second. Give it a `key`, so that each request restarts it. */
export function Progress({ onStop }) {
  const [seconds, setSeconds] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setSeconds((count) => count + 1), 1000);
    return () => clearInterval(timer);
  }, []);
  // The static site's status bar already shows the progress of long jobs.
  if (!seconds || isOnDevice) return null;
  return html`
    <div class="row tight progress" aria-live="off">
      <progress aria-label="Working it out"></progress>
      <small>${`${seconds} s`}</small>
      <button type="button" onClick=${onStop}>Stop</button>
    </div>`;
}

export const DiagnosticList = ({ id = "file-faults", title, diagnostics }) =>
  diagnostics.length > 0 &&
  html`
  <div id=${id} class="note diagnostics">
    <b>${title}</b>
    <ul>
      ${diagnostics.map(
        (diagnostic) => html`
        <li>
          ${diagnostic.file && html`<code>${diagnostic.file}</code>${diagnostic.severity === "note" ? ": " : `, line ${diagnostic.line}: `}`}
          <${InlineMarkup} text=${formatDiagnostic(diagnostic)} />
        </li>`,
      )}
    </ul>
  </div>`;

/**
 * A button that mutates server state. It uses `aria-disabled`, so it keeps the focus while busy.
 */
export const ActionButton = (props) => html`<button aria-disabled=${isBusy.value} ...${props} />`;

export function Form({ onSubmit, ...props }) {
  const submit = (event) => {
    event.preventDefault();
    onSubmit();
  };
  return html`<form onSubmit=${submit} ...${props} />`;
}

/** `values` may be of any type, and are compared as strings. */
export const Select = ({ values, value, onChange, formatLabel = formatName, ...props }) => html`
  <select value=${String(value)} onChange=${(event) => onChange(values[event.target.selectedIndex])} ...${props}>
    ${values.map((option) => html`<option value=${String(option)}>${formatLabel(option)}</option>`)}
  </select>`;

export const Checkbox = ({ checked, onChange, children }) => html`
  <label class="check">
    <input type="checkbox" checked=${checked} onChange=${(event) => onChange(event.target.checked)} />
    ${children}
  </label>`;

export function FileButton({ id, onFile, children }) {
  const input = useRef();
  const onChange = async ({ target }) => {
    if (target.files.length) await onFile(target.files[0]);
    target.value = "";
  };
  return html`
    <${ActionButton} type="button" onClick=${() => isBusy.peek() || input.current.click()}>${children}<//>
    <input id=${id} ref=${input} type="file" hidden onChange=${onChange} />`;
}

export const Bar = ({ label, fraction, valueText, isGood }) => html`
  <div class=${isGood ? "chance good" : "chance"}>
    <span>${label}</span>
    <b>${valueText}</b>
    <div class="track"><i style=${{ width: `${toNumber(fraction) * 100}%` }}></i></div>
  </div>`;

export function downloadFile(fileName, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
