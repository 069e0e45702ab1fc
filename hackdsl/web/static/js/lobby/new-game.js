// Set up an encounter, see its odds, and start it.

import { html, useState } from "../../vendor/preact.js";
import { rulesVersion } from "../api.js";
import { Balance } from "../balance/balance.js";
import { useAction, useQuery, useTitle } from "../hooks.js";
import { Report } from "../report/report.js";
import { buildLink, buildTableLink } from "../route.js";
import { isOnDevice } from "../transport.js";
import { ActionButton, Alert, Checkbox, DiagnosticList, Form, InlineMarkup } from "../widgets.js";
import { formatName } from "../formatting.js";
import { Inputs } from "./inputs.js";
import { Odds, TacticsSelect, formatTactics } from "./odds.js";
import { PlayOptions, startGame, usePlayOptions } from "./play-options.js";
import { toFormValues, useSetup } from "./setup.js";
import { ShareButton, getSharedKey } from "./sharing.js";

function CarryOption({ setup }) {
  const { carried, over } = setup.scene;
  const values = Object.entries(carried ?? {}).map(([name, text]) => `${formatName(name)} ${text}`);
  if (carried && !values.length)
    return html`<p id="carrying" class="note">Nothing carries over into this scene.</p>`;
  return html`
    <div id="carrying" class="note">
      <${Checkbox} checked=${setup.carries} onChange=${(carry) => setup.update({ carry })}>Carry values over from the last encounter<//>
      <small>${values.join(" · ")}</small>
      ${over && html`<p>With them, this encounter is over before it begins: ${formatName(over)}.</p>`}
    </div>`;
}

function NextGameLink({ id }) {
  const game = useQuery(["GET", `games/${id}`]).value;
  return html`
    <p class="lead">The next encounter has already been started.</p>
    ${game && html`<p><a class="button primary" href=${buildTableLink(game.tokens.gm)}>Open it</a></p>`}`;
}

function SetupForm({ ruleset, after, from, description, previousGame, onRejected }) {
  // A value that was carried into the previous game was not the GM's choice. With a different
  // ruleset, only the rosters are inherited.
  const inheritedValues = Object.entries(toFormValues(previousGame?.settings ?? {})).filter(
    ([name, value]) =>
      !description.carried_earlier?.includes(name) && (!ruleset || Array.isArray(value)),
  );
  const initial = { hints: previousGame?.hints, scene: previousGame?.scene, inheritedValues };
  const key = after ? `${after}:${ruleset ?? ""}` : from ? getSharedKey(ruleset) : ruleset;
  const setup = useSetup(key, description, initial);
  const [{ name, isBalancing }, setState] = useState({ name: "", isBalancing: false });
  const [isReporting, setIsReporting] = useState(false);
  const rules = { ruleset, after, carry: setup.carries, revision: description.revision };
  const options = usePlayOptions(rules, setup);
  const [runAction, error] = useAction(setup.fields);
  const body = { ...rules, ...setup.fields, ...options.fields, name: name.trim() };
  const start = () => runAction(() => startGame(body).finally(onRejected));
  if (!setup.scene)
    return html`<p class="note">This ruleset has no states, so there is nothing to play.</p>`;
  return html`
    ${after && html`<${CarryOption} setup=${setup} />`}
    <div class="setup">
      <${Form} onSubmit=${start}>
        <${Inputs} rules=${rules} setup=${setup} />
        <div class="card summary">
          <h2 class="label">Odds under ${formatTactics(setup.tactics)}</h2>
          <${Odds} id="odds" scene=${setup.scene} body=${{ ...rules, ...setup.fields, tactics: setup.tactics }} />
          <${TacticsSelect} setup=${setup} />
          <hr />
          <input aria-label="Name of this game" placeholder="Name this game, if you like" maxlength="200" autocomplete="off"
            value=${name} onInput=${(event) => setState({ isBalancing, name: event.target.value })} />
          <${PlayOptions} setup=${setup} options=${options} />
          <${Alert} id="refusal" error=${error} />
          <${ActionButton} class="primary">Start the game<//>
          ${!after && html`<${ShareButton} rules=${{ ruleset }} setup=${setup} options=${options} />`}
          ${ruleset && html`<a href=${buildLink({ page: "workbench", ruleset })}>Write a house rule</a>`}
        </div>
      <//>
      <details class="card" onToggle=${(event) => setState({ name, isBalancing: event.target.open })}>
        <summary><h2>Balance</h2><small>See how the odds move with a setting, and find the one that you want.</small></summary>
        ${isBalancing && html`<${Balance} rules=${rules} setup=${setup} />`}
      </details>
      <details class="card" onToggle=${(event) => setIsReporting(event.target.open)}>
        <summary><h2>Report</h2><small>See how to play, how long it takes, and what matters most.</small></summary>
        ${isReporting && html`<${Report} rules=${rules} setup=${setup} />`}
      </details>
    </div>`;
}

export function NewGame({ ruleset, after, from }) {
  const [version, setVersion] = useState(0);
  const { value: description, error } = useQuery(["POST", "describe", { ruleset, after }], {
    version: rulesVersion.value,
    isPolled: !isOnDevice && !after,
  });
  const previousGame = useQuery(after && ["GET", `games/${encodeURIComponent(after)}`], {
    version,
  }).value;
  useTitle(description?.title);
  const renderBody = () => html`
    <h1>${description.title}</h1>
    ${
      previousGame?.next
        ? html`<${NextGameLink} id=${previousGame.next} />`
        : html`
        <p class="lead">${description.about && html`<${InlineMarkup} text=${description.about} />`}</p>
        <${DiagnosticList} title="Some rules may not do what you meant" diagnostics=${description.warnings} />
        <${SetupForm} ...${{ ruleset, after, from, description, previousGame }} onRejected=${() => setVersion(version + 1)} />
        <p class="faint small">${description.credit}</p>`
    }`;
  return html`
    <main id="setup" class="page">
      <a class="back" href=${buildLink({ after, choose: after && "rules" })}>${after ? "Choose other rules" : "All rulesets"}</a>
      <${Alert} id="alert" error=${error} />
      ${description && (previousGame || !after) && renderBody()}
    </main>`;
}
