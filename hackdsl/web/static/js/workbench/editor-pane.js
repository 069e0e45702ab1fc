// The editor, with the draft's diagnostics below it.

import { html, useEffect, useLayoutEffect, useRef, useState } from "../../vendor/preact.js";
import { callApi } from "../api.js";
import { formatDiagnostic } from "../formatting.js";
import { useAction } from "../hooks.js";
import { isPersisted } from "../storage.js";
import { ActionButton, Alert, InlineMarkup } from "../widgets.js";
import { getDraftKey, readDraft, writeDraft } from "./draft-store.js";

const DRAFT_FILE = "variant.hack.yaml";
const NOT_PERSISTED_ERROR = {
  message: "this browser cannot keep the draft",
  hint: "press Download before you leave",
};
const NOT_LOADED_ERROR = {
  message: "the editor could not be loaded",
  retry: () => location.reload(),
};

const isInDraft = (diagnostic) => diagnostic.file === DRAFT_FILE;

/** A failed example does not prevent play, so it becomes a warning that says what an example is. */
function adaptDiagnostic(diagnostic) {
  const { example, message } = diagnostic;
  if (example === undefined) return diagnostic;
  const rewritten = message.replace(/^in (the example .*?): /, "$1 is a test that now fails: ");
  return { ...diagnostic, severity: "warning", message: rewritten, hint: "you can still play" };
}

const ExampleActions = ({ diagnostic: { example, can_update }, fixExample }) => html`
  <div class="row example">
    ${can_update && html`<${ActionButton} onClick=${() => fixExample(example, "update")}>Update the example<//>`}
    <${ActionButton} onClick=${() => fixExample(example, "remove")}>Remove the example<//>
  </div>`;

function Diagnostics({ check, goTo, fixExample }) {
  const diagnostics = check.value?.diagnostics.map(adaptDiagnostic);
  const renderLocation = (diagnostic) =>
    isInDraft(diagnostic)
      ? html`<button class="quiet" onClick=${() => goTo(diagnostic)}>Line ${diagnostic.line}</button>`
      : diagnostic.file &&
        html`<span class="faint">${`${diagnostic.file}, line ${diagnostic.line}: `}</span>`;
  const renderItem = (diagnostic) => html`
    <li class=${diagnostic.severity}>
      ${renderLocation(diagnostic)}
      <${InlineMarkup} text=${formatDiagnostic(diagnostic)} />
      ${diagnostic.example !== undefined && html`<${ExampleActions} diagnostic=${diagnostic} fixExample=${fixExample} />`}
    </li>`;
  if (check.error) return html`<${Alert} error=${check.error} />`;
  return html`
    <ul id="faults" class="faults" aria-live="polite" aria-busy=${check.isStale} aria-label="Faults" tabindex="0">
      ${diagnostics?.length ? diagnostics.map(renderItem) : html`<li class="clean">${check.isStale ? "Checking…" : "No faults found."}</li>`}
    </ul>`;
}

/** Return the ref of the editor's container, and the `editor` once loaded, or a `loadError`. */
function useEditor(draftId, rules) {
  const [element, latestRules, [state, setState]] = [useRef(), useRef(), useState({})];
  latestRules.current = rules;
  useEffect(() => {
    let editor;
    const options = {
      storageKey: getDraftKey(draftId),
      text: rules.text,
      onEdit: (text) => writeDraft(draftId, text),
      queryServer: (path, text, offset) =>
        callApi("POST", path, { body: { ...latestRules.current, text, offset } }).catch(() => null),
    };
    import("./editor.js").then(
      ({ Editor }) => {
        if (element.current) setState({ editor: (editor = new Editor(element.current, options)) });
      },
      () => setState({ loadError: NOT_LOADED_ERROR }),
    );
    return () => editor?.destroy();
  }, []);
  return { element, ...state };
}

export function EditorPane({ draftId, rules, check }) {
  const { element, editor, loadError } = useEditor(draftId, rules);
  const [runAction, error] = useAction(rules.text);
  const fixExample = (example, action) =>
    runAction(async () => {
      const text = await callApi("POST", "example", { body: { ...rules, example, action } });
      // Text that was typed during the request must not be overwritten.
      if (readDraft(draftId) === rules.text) writeDraft(draftId, text);
    });
  useLayoutEffect(() => editor?.setText(readDraft(draftId) ?? rules.text), [editor, rules.text]);
  useLayoutEffect(() => {
    if (check.isStale) return;
    const diagnostics = check.value?.diagnostics.filter(isInDraft) ?? [];
    editor?.setDiagnostics(diagnostics.map(adaptDiagnostic));
  }, [editor, check.value, check.isStale]);
  return html`
    <div id="editor" class="editor" ref=${element}></div>
    <${Alert} error=${loadError ?? error ?? (!isPersisted(getDraftKey(draftId)) && NOT_PERSISTED_ERROR)} />
    <${Diagnostics} check=${check} goTo=${(diagnostic) => editor?.goTo(diagnostic)} fixExample=${fixExample} />
    <small class="keys-help">Ctrl-Space offers names. Tab takes one, or indents; Esc and then Tab leaves the editor.</small>`;
}
