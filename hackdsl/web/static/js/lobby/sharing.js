// Create and open links that hold rules and settings. Only the static site offers them.

import { html, useEffect, useState } from "../../vendor/preact.js";
import { callApi } from "../api.js";
import { useAction, useQuery, useTitle } from "../hooks.js";
import { buildLink, replaceRoute } from "../route.js";
import { writeJson } from "../storage.js";
import { isOnDevice } from "../transport.js";
import { ActionButton, Alert } from "../widgets.js";
import { addDraft, findDraft, getDraftKey } from "../workbench/draft-store.js";

/** Settings from a link are stored separately from the user's own. */
export const getSharedKey = (ruleset) => `/shared/${ruleset}`;

/** `rules` has the `ruleset`, and in the workbench the `text` and the `others` that it extends. */
export function ShareButton({ rules, setup, options, disabled }) {
  const values = Object.keys(setup.settings).map((name) => [name, setup.values[name]]);
  const [scene, tactics] = [setup.scene?.scene, setup.tactics];
  const body = { ...rules, ...options.fields, scene, tactics, values: Object.fromEntries(values) };
  const [[runAction, error], [created, setCreated]] = [useAction(body), useState({})];
  const bodyKey = JSON.stringify(body);
  const share = async () => {
    const url = new URL(buildLink({ shared: await callApi("POST", "links", { body }) }), location)
      .href;
    setCreated({ bodyKey, url });
    // If clipboard access is denied, the user can copy the link from its field.
    const onCopied = () => setCreated({ bodyKey, url, isCopied: true });
    navigator.clipboard?.writeText(url).then(onCopied, () => {});
  };
  const { url, isCopied } = created.bodyKey === bodyKey ? created : {};
  return (
    isOnDevice &&
    html`
    <${ActionButton} type="button" disabled=${disabled} onClick=${() => runAction(share)}>${isCopied ? "Link copied" : "Share"}<//>
    ${url && html`<input id="shared" readonly aria-label="The link to share" value=${url} onFocus=${(event) => event.target.select()} />`}
    <${Alert} error=${error} />`
  );
}

function openPayload(link, { ruleset, text, others, ...choices }) {
  if (text === undefined) {
    writeJson(`setup:${getSharedKey(ruleset)}`, choices);
    return replaceRoute(buildLink({ ruleset, from: "link" }));
  }
  // A link ends with a checksum of its content, so its tail identifies it.
  const origin = `link ${link.length} ${link.slice(-24)}`;
  let draftId = findDraft(origin);
  if (!draftId) {
    draftId = addDraft(text, { ruleset, origin, others });
    writeJson(`setup:${getDraftKey(draftId)}`, choices);
  }
  replaceRoute(buildLink({ page: "workbench", ...draftId }));
}

export function SharedLinkPage({ shared }) {
  const { value, error } = useQuery(["POST", "links/open", { link: shared }]);
  useEffect(() => void (value && openPayload(shared, value)), [value]);
  useTitle("A shared link");
  return html`
    <main class="page narrow">
      ${error ? html`<${Alert} id="alert" error=${error} />` : html`<p class="lead">Opening the link…</p>`}
    </main>`;
}
