// The workbench: write rules, see what they do to the odds, play them and download them.

import { html, useEffect, useRef } from "../../vendor/preact.js";
import { getRulesetPath, rulesVersion } from "../api.js";
import { Balance } from "../balance/balance.js";
import { DEBOUNCE_MS, useAction, useQuery, useTitle } from "../hooks.js";
import { Inputs } from "../lobby/inputs.js";
import { Odds, TacticsSelect } from "../lobby/odds.js";
import { PlayOptions, startGame, usePlayOptions } from "../lobby/play-options.js";
import { buildSettings, listPlayableScenes, useSetup } from "../lobby/setup.js";
import { ShareButton } from "../lobby/sharing.js";
import { Report } from "../report/report.js";
import { buildLink, route } from "../route.js";
import { ActionButton, Alert, downloadFile } from "../widgets.js";
import {
  collectBases,
  extractTitle,
  getDraftKey,
  getFileName,
  readDraft,
  setRecentDraft,
} from "./draft-store.js";
import { BaseSelect } from "./drafts.js";
import { EditorPane } from "./editor-pane.js";
import { Manual } from "./manual.js";

function Comparison({ ruleset, rules, setup }) {
  const original = useQuery(ruleset && ["GET", getRulesetPath(ruleset)], {
    version: rulesVersion.value,
  }).value;
  const scene = listPlayableScenes(original).find(
    (candidate) => candidate.scene === setup.scene.scene,
  );
  const tactics = scene?.tactics?.find((name) => name === setup.tactics);
  return html`
    <div class="card pair">
      ${
        scene &&
        html`
        <div>
          <h2 class="label">Original</h2>
          <${Odds} id="odds-before" scene=${scene} body=${{ ruleset, revision: original.revision, tactics, scene: scene.scene, settings: buildSettings(scene, setup.values) }} />
        </div>`
      }
      <div>
        <h2 class="label">Your rules</h2>
        <${Odds} id="odds-after" scene=${setup.scene} body=${rules && { ...rules, ...setup.fields, tactics: setup.tactics }} />
      </div>
    </div>
    <${TacticsSelect} setup=${setup} />`;
}

function Original({ ruleset }) {
  const { value, error } = useQuery(["GET", `${getRulesetPath(ruleset)}/text`]);
  return html`<${Alert} error=${error} /><pre id="original">${value}</pre>`;
}

/** Return the last `rules` that compiled, with their description, so that an error keeps the form. */
function useLastValid(rules, check) {
  const lastValid = useRef({});
  const description = !check.isStale && check.value?.ruleset;
  if (description)
    lastValid.current = { rules: { ...rules, revision: description.revision }, description };
  return { ...lastValid.current, isCurrent: Boolean(description) };
}

function Panel({ panel, ruleset, lastValid, setup, options, check }) {
  if (panel === "manual") return html`<${Manual} defaultPage="format" />`;
  if (panel === "original" && ruleset) return html`<${Original} ruleset=${ruleset} />`;
  const { rules, description, isCurrent } = lastValid;
  const isBroken = !check.isStale && !check.error && !isCurrent;
  return html`
    ${isBroken && html`<p class="note">Mend the faults to see the odds.</p>`}
    ${
      description &&
      !setup.scene &&
      html`<p class="note">Add some <code>states</code>, and there will be a game to play. The <a href=${buildLink({ ...route.value, panel: "manual", read: "tutorial" })}>tutorial</a> shows how.</p>`
    }
    ${
      setup.scene &&
      (panel === "balance"
        ? html`<div class="card" hidden=${isBroken}><${Balance} rules=${rules} setup=${setup} original=${ruleset} /></div>`
        : panel === "report"
          ? html`<div class="card" hidden=${isBroken}><${Report} rules=${rules} setup=${setup} /></div>`
          : html`<${Comparison} ruleset=${ruleset} rules=${isCurrent && rules} setup=${setup} />`)
    }
    ${setup.scene && html`<${Inputs} rules=${rules} setup=${setup} />`}
    ${setup.scene && html`<div class="card"><${PlayOptions} setup=${setup} options=${options} /></div>`}`;
}

// An example is a test, and one that fails does not make the rules unplayable.
const preventsPlay = ({ severity, example }) => severity === "error" && example === undefined;

function DraftView({ draftId, text, panel }) {
  const { ruleset } = draftId;
  const rules = { ruleset, text, others: collectBases(draftId, text) };
  const check = useQuery(["POST", "check", rules], {
    delay: DEBOUNCE_MS,
    version: ruleset && rulesVersion.value,
  });
  const lastValid = useLastValid(rules, check);
  const setup = useSetup(getDraftKey(draftId), lastValid.description);
  const options = usePlayOptions(lastValid.rules, setup);
  const [runAction, error] = useAction([text, setup.fields]);
  const isPlayable =
    lastValid.isCurrent && setup.scene && !check.value.diagnostics.some(preventsPlay);
  const play = () => startGame({ ...lastValid.rules, ...setup.fields, ...options.fields });
  useEffect(() => void (ruleset && setRecentDraft(draftId)), []);
  const renderTab = (label, tabPanel) =>
    html`<a href=${buildLink({ ...route.value, panel: tabPanel })} aria-current=${tabPanel === panel && "page"}>${label}</a>`;
  return html`
    <section class="writing" aria-label="Your draft">
      <div class="row spread">
        ${ruleset ? html`<${BaseSelect} ruleset=${ruleset} />` : html`<h2>${extractTitle(text)}</h2>`}
        <div class="row">
          <${ShareButton} rules=${rules} setup=${setup} options=${options} disabled=${check.isStale} />
          <button onClick=${() => downloadFile(getFileName(draftId, text), text)}>Download</button>
          <${ActionButton} class="primary" disabled=${!isPlayable} onClick=${() => runAction(play)}>Play it<//>
        </div>
      </div>
      <${Alert} id="refusal" error=${error} />
      <${EditorPane} ...${{ draftId, rules, check }} />
    </section>
    <section class="beside" aria-label="Beside your draft">
      <nav class="tabs" aria-label="Panels">${renderTab("Odds")}${renderTab("Balance", "balance")}${renderTab("Report", "report")}${ruleset && renderTab("Original", "original")}${renderTab("Manual", "manual")}</nav>
      <div class="panel stack" key=${panel} tabindex="0"><${Panel} ...${{ panel, ruleset, lastValid, setup, options, check }} /></div>
    </section>`;
}

export function Workbench({ ruleset, draft, panel }) {
  const draftId = { ruleset, draft };
  const storedText = readDraft(draftId);
  const starter = useQuery(
    !draft && storedText === null && ["GET", `${getRulesetPath(ruleset)}/starter`],
  );
  const text = storedText ?? starter.value;
  const error = !draft
    ? starter.error
    : { message: "this browser has no such draft", hint: "it may have been deleted" };
  useTitle(text === undefined ? "Workbench" : extractTitle(text));
  return html`
    <main id="bench" class="bench">
      <h1 class="unseen">Workbench</h1>
      ${text === undefined ? html`<div class="stack">${ruleset && html`<${BaseSelect} ruleset=${ruleset} />`}<${Alert} id="alert" error=${error} /></div>` : html`<${DraftView} ...${{ draftId, text, panel }} />`}
    </main>`;
}
