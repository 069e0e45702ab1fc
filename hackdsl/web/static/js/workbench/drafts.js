// The workbench's first screen: the stored drafts, and the starters for a new one.

import { html } from "../../vendor/preact.js";
import { useQuery, useTitle } from "../hooks.js";
import { Card } from "../lobby/home.js";
import { navigate, buildLink } from "../route.js";
import { Alert, FileButton, Select } from "../widgets.js";
import { formatDate } from "../formatting.js";
import {
  addDraft,
  deleteDraft,
  extractTitle,
  getDraftKey,
  getFileName,
  getRecentDraft,
  listDrafts,
  readDraft,
} from "./draft-store.js";

const openNewDraft = (text, metadata) =>
  navigate(buildLink({ page: "workbench", ...addDraft(text, metadata) }));

function DraftItem({ draftId }) {
  const title = extractTitle(readDraft(draftId));
  const origin = draftId.draft
    ? `begun ${formatDate(parseInt(draftId.draft, 36))}`
    : `a house rule for ${draftId.ruleset}`;
  return html`
    <li>
      <div>
        <a href=${buildLink({ page: "workbench", ...draftId })}>${title}</a>
        <small>${`${getFileName(draftId)} · ${origin}`}</small>
      </div>
      <button class="quiet" aria-label="Delete ${title}" onClick=${() => confirm(`Delete ${title} for good?`) && deleteDraft(draftId)}>Delete</button>
    </li>`;
}

export function BaseSelect({ ruleset = "" }) {
  const rulesets = useQuery(["GET", "rulesets"]).value ?? [];
  const rulesetNames = rulesets.map((entry) => entry.name);
  const names = rulesetNames.includes(ruleset) ? rulesetNames : [ruleset, ...rulesetNames];
  return html`
    <label class="row tight base">
      <span class="label">A house rule for</span>
      <${Select} values=${names} value=${ruleset} formatLabel=${(name) => rulesets.find((entry) => entry.name === name)?.title ?? (name || "Choose a ruleset…")}
        onChange=${(ruleset) => navigate(buildLink({ page: "workbench", ...getRecentDraft(ruleset) }))} />
    </label>`;
}

export function Drafts() {
  const { value: starters = [], error } = useQuery(["GET", "starters"]);
  const draftIds = listDrafts();
  const renderGroup = (group) => html`
    <h2 class="label">${group}</h2>
    <ul class="shelf">
      ${starters.filter((starter) => starter.group === group).map(({ title, about, text }) => html`<${Card} title=${title} about=${about} onClick=${() => openNewDraft(text)} />`)}
    </ul>`;
  useTitle("Workbench");
  return html`
    <main id="drafts" class="page">
      ${
        draftIds.length > 0 &&
        html`
        <h2 class="label">Your drafts</h2>
        <ul class="games">${draftIds.map((draftId) => html`<${DraftItem} key=${getDraftKey(draftId)} draftId=${draftId} />`)}</ul>`
      }
      <div class="row spread">
        <h1>Write a game, or change one</h1>
        <${FileButton} id="draft-file" onFile=${async (file) => openNewDraft(await file.text(), { fileName: file.name })}>Open a file<//>
      </div>
      <p class="lead">The workbench checks your rules as you type, and shows what they do to the odds.</p>
      <${Alert} id="alert" error=${error} />
      <${BaseSelect} />
      ${[...new Set(starters.map((starter) => starter.group))].map(renderGroup)}
    </main>`;
}
