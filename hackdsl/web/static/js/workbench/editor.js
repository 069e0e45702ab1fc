// CodeMirror, with the language service's completion, hover and diagnostics. It is loaded lazily.

import * as cm from "../../vendor/codemirror.js";
import { html, render } from "../../vendor/preact.js";
import { InlineMarkup } from "../widgets.js";
import { formatDiagnostic } from "../formatting.js";

const COMPLETION_TYPES = {
  word: "property",
  keyword: "keyword",
  function: "function",
  ruleset: "namespace",
};

// A key with no value, or with only a block scalar's header, and perhaps a comment.
const BLOCK_KEY_PATTERN =
  /^(?<indent> *(?:- +)*)(?:"[^"]*"|[^\s#"{[][^:#]*):(?: +[|>][+-]?)?(?: +#.*?)?(?<padding> *)$/;

const MAX_HANGING_INDENT = 16; // In characters, so that a phone keeps room for the text.

const HISTORY_FIELDS = { history: cm.historyField };

// The state of each draft's closed editor, so that undo still works after a visit to another screen.
const savedStates = new Map();

const COLOURS = cm.HighlightStyle.define([
  { tag: cm.tags.definition(cm.tags.propertyName), color: "var(--accent)" },
  { tag: cm.tags.string, color: "var(--secret)" },
  { tag: cm.tags.comment, color: "var(--faint)", fontStyle: "italic" },
]);

const THEME = cm.EditorView.theme({
  "&": { height: "100%" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { font: "var(--editor-size)/1.55 var(--mono)" },
  ".cm-content": { padding: "0.6rem 0", caretColor: "var(--ink)" },
  ".cm-gutters": { border: "none", background: "none", color: "var(--faint)" },
  ".cm-tooltip, .cm-panels": {
    border: "1px solid var(--line)",
    background: "var(--paper)",
    color: "var(--ink)",
  },
  ".cm-tooltip": { maxWidth: "min(34rem, 90vw)", borderRadius: "0.4rem", fontSize: "0.88rem" },
  ".cm-tooltip.cm-tooltip-autocomplete > ul": { fontFamily: "var(--mono)" },
  ".cm-tooltip-autocomplete ul li[aria-selected]": {
    background: "var(--accent)",
    color: "var(--on-accent)",
  },
  ".cm-textfield, .cm-button": { background: "var(--card)", color: "var(--ink)" },
  ".hover > *": { margin: "0.5rem 0.7rem", overflow: "auto" },
});

/** Indent a wrapped line's continuation, which would otherwise look like an outer key. */
const HANGING_INDENT = cm.EditorView.decorations.compute(["doc"], ({ doc }) => {
  const ranges = [];
  let offset = 0;
  for (const text of doc.iterLines()) {
    const width = Math.min(text.search(/[^ ]|$/) + 2, MAX_HANGING_INDENT);
    const attributes = { style: `margin-left: ${width}ch; text-indent: -${width}ch` };
    ranges.push(cm.Decoration.line({ attributes }).range(offset));
    offset += text.length + 1;
  }
  return cm.Decoration.set(ranges);
});

// The server's offsets count code points, and JavaScript's count UTF-16 units.
const toCodePointOffset = (text, utf16Offset) => [...text.slice(0, utf16Offset)].length;
const toUtf16Offset = (text, codePointOffset) =>
  [...text].slice(0, codePointOffset).join("").length;

function getOffset(doc, lineNumber, column) {
  const line = doc.line(Math.min(lineNumber, doc.lines));
  return line.from + toUtf16Offset(line.text, column - 1);
}

function createCompletion(queryServer) {
  async function getCompletions(context) {
    if (!context.explicit && !context.matchBefore(/[\p{L}_][\p{L}\p{N}_-]*/u)) return null;
    const text = context.state.doc.toString();
    const response = await queryServer("complete", text, toCodePointOffset(text, context.pos));
    const toOption = ({ label, kind, suffix, description }, index) => ({
      label,
      apply: label + suffix,
      type: COMPLETION_TYPES[kind] ?? "variable",
      info: description ?? undefined,
      sortText: String(index).padStart(6, "0"),
    });
    return (
      response && {
        from: toUtf16Offset(text, response.start),
        options: response.completions.map(toOption),
        validFor: /^[\p{L}\p{N}_]*$/u,
      }
    );
  }
  // Nothing is selected until an arrow key is pressed, so Enter after a typed word starts a line.
  return cm.autocompletion({ override: [getCompletions], icons: false, selectOnOpen: false });
}

/** Accept the selected completion, or else the first. */
const acceptAnyCompletion = (view) =>
  cm.acceptCompletion(view) ||
  (cm.moveCompletionSelection(true)(view) && cm.acceptCompletion(view));

/** After a key that opens a block, start a line one level inside it. */
function insertIndentedLine({ state, dispatch }) {
  const { from, to } = state.selection.main;
  const line = state.doc.lineAt(from);
  const match = state.sliceDoc(line.from, from).match(BLOCK_KEY_PATTERN);
  if (!match) return false;
  const insert = `\n${" ".repeat(match.groups.indent.length + 2)}`;
  const start = from - match.groups.padding.length;
  dispatch({
    changes: { from: start, to, insert },
    selection: { anchor: start + insert.length },
    scrollIntoView: true,
    userEvent: "input",
  });
  return true;
}

function createHover(queryServer) {
  return cm.hoverTooltip(async (view, pos) => {
    const text = view.state.doc.toString();
    const blocks = await queryServer("hover", text, toCodePointOffset(text, pos));
    if (!blocks?.length) return null;
    const dom = document.createElement("div");
    const renderBlock = ({ text, language }) =>
      language ? html`<pre>${text}</pre>` : html`<p><${InlineMarkup} text=${text} /></p>`;
    render(html`<div class="hover">${blocks.map(renderBlock)}</div>`, dom);
    const word = view.state.wordAt(pos);
    return { pos: word?.from ?? pos, end: word?.to, create: () => ({ dom }) };
  });
}

export class Editor {
  /** `queryServer(path, text, offset)` resolves to the response, or to null if it fails. */
  constructor(element, { storageKey, text, onEdit, queryServer }) {
    this.storageKey = storageKey;
    // In a shadow root, CodeMirror's styles need no exception in the content security policy.
    const root = element.attachShadow({ mode: "open" });
    const isLocalEdit = (transaction) =>
      transaction.docChanged && !transaction.annotation(cm.Transaction.remote);
    const extensions = [
      cm.lineNumbers(),
      cm.lintGutter(),
      cm.history(),
      cm.bracketMatching(),
      cm.yaml(),
      cm.syntaxHighlighting(COLOURS),
      THEME,
      createCompletion(queryServer),
      createHover(queryServer),
      cm.keymap.of([
        { key: "Tab", run: acceptAnyCompletion },
        { key: "Enter", run: insertIndentedLine },
        cm.indentWithTab,
        ...cm.defaultKeymap,
        ...cm.historyKeymap,
        ...cm.searchKeymap,
      ]),
      cm.EditorView.lineWrapping,
      HANGING_INDENT,
      cm.EditorView.contentAttributes.of({ "aria-label": "Your rules", tabindex: "0" }),
      cm.EditorView.updateListener.of(
        (update) => update.transactions.some(isLocalEdit) && onEdit(update.state.doc.toString()),
      ),
    ];
    const savedState = savedStates.get(storageKey);
    const state = savedState
      ? cm.EditorState.fromJSON(savedState, { extensions }, HISTORY_FIELDS)
      : cm.EditorState.create({ doc: text, extensions });
    const scrollTo = cm.EditorView.scrollIntoView(state.selection.main, { y: "nearest" });
    this.view = new cm.EditorView({ state, scrollTo: savedState && scrollTo, parent: root, root });
  }

  /** Apply an edit from elsewhere. Only the differing range is replaced, so the cursor stays. */
  setText(text) {
    const previous = this.view.state.doc.toString();
    if (text === previous) return;
    let [from, suffixLength] = [0, 0];
    while (from < previous.length && previous[from] === text[from]) from++;
    while (
      from + suffixLength < Math.min(previous.length, text.length) &&
      previous.at(-1 - suffixLength) === text.at(-1 - suffixLength)
    )
      suffixLength++;
    const changes = {
      from,
      to: previous.length - suffixLength,
      insert: text.slice(from, text.length - suffixLength),
    };
    this.view.dispatch({ changes, annotations: cm.Transaction.remote.of(true) });
  }

  setDiagnostics(diagnostics) {
    const { state } = this.view;
    const toMarker = (diagnostic) => ({
      from: getOffset(state.doc, diagnostic.line, diagnostic.column),
      to: getOffset(state.doc, diagnostic.end_line, diagnostic.end_column),
      severity: diagnostic.severity === "note" ? "info" : diagnostic.severity,
      message: formatDiagnostic(diagnostic),
    });
    this.view.dispatch(cm.setDiagnostics(state, diagnostics.map(toMarker)));
  }

  goTo({ line, column }) {
    this.view.dispatch({
      selection: { anchor: getOffset(this.view.state.doc, line, column) },
      scrollIntoView: true,
    });
    this.view.focus();
  }

  destroy() {
    savedStates.set(this.storageKey, this.view.state.toJSON(HISTORY_FIELDS));
    this.view.destroy();
  }
}
