// Bundles the libraries that the pages use, with their licences: `npm ci && npm run vendor`.

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { buildSync } from "esbuild";

const OUTPUT_DIRECTORY = "../../hackdsl/web/static/vendor";
const BUNDLES = {
  preact: `
    import { h } from "preact";
    import htm from "htm";
    export const html = htm.bind(h);
    export { h, render } from "preact";
    export { useEffect, useLayoutEffect, useMemo, useReducer, useRef, useState } from "preact/hooks";
    export { signal } from "@preact/signals";`,
  codemirror: `
    export { acceptCompletion, autocompletion, moveCompletionSelection } from "@codemirror/autocomplete";
    export { defaultKeymap, history, historyField, historyKeymap, indentWithTab } from "@codemirror/commands";
    export { yaml } from "@codemirror/lang-yaml";
    export { bracketMatching, HighlightStyle, syntaxHighlighting } from "@codemirror/language";
    export { lintGutter, setDiagnostics } from "@codemirror/lint";
    export { searchKeymap } from "@codemirror/search";
    export { EditorState, Transaction } from "@codemirror/state";
    export { Decoration, EditorView, hoverTooltip, keymap, lineNumbers } from "@codemirror/view";
    export { tags } from "@lezer/highlight";`,
};

function buildBundle([name, contents]) {
  const { metafile } = buildSync({
    stdin: { contents, resolveDir: "." },
    outfile: `${OUTPUT_DIRECTORY}/${name}.js`,
    banner: { js: "// Built by .ci/js/vendor.js. LICENSES.txt names what is in it." },
    bundle: true,
    format: "esm",
    minify: true,
    metafile: true,
  });
  return Object.keys(metafile.inputs).flatMap(
    (path) => path.match(/^node_modules\/(?:@[^/]+\/)?[^/]+/) ?? [],
  );
}

function readLicence(directory) {
  const { name, version } = JSON.parse(readFileSync(`${directory}/package.json`));
  const file = readdirSync(directory).find((fileName) => /^licen[cs]e/i.test(fileName));
  return `==== ${name} ${version}\n\n${readFileSync(`${directory}/${file}`, "utf8").trim()}\n`;
}

const packages = new Set(Object.entries(BUNDLES).flatMap(buildBundle));
writeFileSync(`${OUTPUT_DIRECTORY}/LICENSES.txt`, [...packages].sort().map(readLicence).join("\n"));
