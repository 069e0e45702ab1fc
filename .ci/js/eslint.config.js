import js from "@eslint/js";
import globals from "globals";

const NETWORK = ["fetch", "EventSource", "WebSocket", "XMLHttpRequest"].map((name) => ({
  name,
  message: "Go through transport.js.",
}));

export default [
  { ignores: ["hackdsl/web/static/vendor/", "hackdsl/npm/runtime/"] },
  js.configs.recommended,
  { rules: { eqeqeq: ["error", "smart"], "no-var": "error", "prefer-const": "error" } },
  { files: [".ci/js/*.js", "tests/**", "**/*.mjs"], languageOptions: { globals: globals.node } },
  {
    files: ["hackdsl/web/static/**"],
    languageOptions: { globals: globals.browser },
    rules: { "no-restricted-globals": ["error", ...NETWORK] },
  },
  { files: ["hackdsl/web/static/js/transport.js"], rules: { "no-restricted-globals": "off" } },
  { files: ["hackdsl/{site,npm}/**/*.js"], languageOptions: { globals: globals.browser } },
  {
    files: ["hackdsl/vscode/*.js"],
    languageOptions: { sourceType: "commonjs", globals: globals.node },
  },
  { files: ["**/service-worker.js"], languageOptions: { globals: globals.serviceworker } },
];
