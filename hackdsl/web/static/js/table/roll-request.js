// Enter the result of real dice, or have them rolled on screen.

import { html, useState } from "../../vendor/preact.js";
import { formatValue } from "../formatting.js";
import { toNumber } from "../numbers.js";
import { ActionButton, Form } from "../widgets.js";

const MAX_FACE_KEYS = 12;

/** Return the faces of the request's die if they are few enough for a key each. */
function listFaceKeys({ faces, range }) {
  const count = faces?.length ?? range[1] - range[0] + 1;
  if (!faces && count > MAX_FACE_KEYS) return undefined;
  return faces ?? Array.from({ length: count }, (_, index) => range[0] + index);
}

/** The faces are submitted as soon as there is one for each die. */
function FaceKeys({ request, submit }) {
  const [faces, setFaces] = useState([]);
  const addFace = (face) =>
    faces.length + 1 < request.count
      ? setFaces([...faces, face])
      : submit({ faces: [...faces, face] });
  const status = faces.length
    ? `So far: ${faces.map(formatValue).join(", ")}. ${request.count - faces.length} to go.`
    : `Tap ${request.count > 1 ? `the face of each of the ${request.count} dice` : "the face"}.`;
  return html`
    <div class="row keys">
      ${listFaceKeys(request).map((face) => html`<button type="button" class="key pick" onClick=${() => addFace(face)}>${formatValue(face).replaceAll("+", " + ")}</button>`)}
      ${faces.length > 0 && html`<button type="button" class="key" aria-label="rub out" onClick=${() => setFaces(faces.slice(0, -1))}>⌫</button>`}
    </div>
    <small aria-live="polite">${status}</small>`;
}

function TypedAnswer({ request, isTotal, submit }) {
  const [text, setText] = useState("");
  const modifier = request.modifier
    ? `, with the ${toNumber(request.modifier) > 0 ? "+" : ""}${formatValue(request.modifier)}`
    : "";
  const label = isTotal ? `Total${modifier}` : "Each face, with spaces between";
  const answer = isTotal ? { total: text.trim() } : { faces: text.trim().split(/[\s,]+/) };
  return html`
    <${Form} class="row entry" onSubmit=${() => submit(answer)}>
      <label><small>${label}</small><input required placeholder=${request.dice} autocomplete="off" value=${text} type=${isTotal ? "number" : "text"} step=${isTotal && "any"} onInput=${(event) => setText(event.target.value)} /></label>
      <${ActionButton} class="primary">Enter<//>
    <//>`;
}

export function RollRequest({ request, submit }) {
  // A lone die with no modifier takes one tap.
  const isTotal = request.accepts_total && (request.count > 1 || request.modifier !== 0);
  const hasKeys = !isTotal && listFaceKeys(request);
  return html`
    <div id="roll-request">
      ${request.rolled.length > 0 && html`<small>After ${request.rolled.map(formatValue).join(", ")}, roll again.</small>`}
      ${hasKeys ? html`<${FaceKeys} ...${{ request, submit }} />` : html`<${TypedAnswer} ...${{ request, isTotal, submit }} />`}
      <${ActionButton} class="quiet" onClick=${() => submit({})}>Roll on screen<//>
    </div>`;
}
