// The lobby: the GM's games, and the available rulesets.

import { html } from "../../vendor/preact.js";
import { callApi } from "../api.js";
import { useAction, useQuery, useTitle } from "../hooks.js";
import { navigate, buildLink, buildTableLink } from "../route.js";
import { Alert, FileButton, DiagnosticList, InlineMarkup } from "../widgets.js";
import { Games } from "./games.js";

export const Card = ({ label, title, about, ...props }) => html`
  <li>
    <${props.href ? "a" : "button"} class="card" ...${props}>
      <strong>${title}</strong>
      ${about && html`<span class="about"><${InlineMarkup} text=${about} /></span>`}
      ${label && html`<span class="label">${label}</span>`}
    <//>
  </li>`;

const formatGroupName = (directory) =>
  directory === null ? "Your rulesets" : directory || "Systems";

const RulesetGroups = ({ rulesets, after }) =>
  [...new Set(rulesets.map((entry) => entry.folder))].map(
    (directory) => html`
      <h2 class="label">${formatGroupName(directory)}</h2>
      <ul class="shelf">
        ${rulesets
          .filter((entry) => entry.folder === directory)
          .map(
            ({ name, title, about }) => html`
          <${Card} key=${name} label=${name} title=${title} about=${about} href=${buildLink({ ruleset: name, after })} />`,
          )}
      </ul>`,
  );

const isNote = (diagnostic) => diagnostic.severity === "note";

export function Home({ after }) {
  const rulesets = useQuery(["GET", "rulesets"], { isPolled: true });
  const diagnostics = useQuery(["GET", "faults"], { isPolled: true }).value ?? [];
  const [runAction, error] = useAction();
  const resumeSave = (body) =>
    runAction(async () =>
      navigate(buildTableLink((await callApi("POST", "saves", { body })).tokens.gm)),
    );
  useTitle("Lobby");
  return html`
    <main id="home" class="page">
      ${!after && html`<${Games} />`}
      <div class="row spread">
        <h1>${after ? "Choose the next encounter" : "Start an encounter"}</h1>
        ${!after && html`<${FileButton} id="save-file" onFile=${resumeSave}>Resume a save<//>`}
      </div>
      <${Alert} id="alert" error=${error ?? rulesets.error} />
      <${DiagnosticList} title="Left out until mended" diagnostics=${diagnostics.filter((diagnostic) => !isNote(diagnostic))} />
      <${DiagnosticList} id="file-notes" title="Not offered" diagnostics=${diagnostics.filter(isNote)} />
      ${rulesets.value && html`<${RulesetGroups} rulesets=${rulesets.value} after=${after} />`}
    </main>`;
}
