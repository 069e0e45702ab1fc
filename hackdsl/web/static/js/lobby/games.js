// The lobby's list of games.

import { html, useState } from "../../vendor/preact.js";
import { callApi } from "../api.js";
import { useAction, useQuery } from "../hooks.js";
import { buildTableLink } from "../route.js";
import { ActionButton, Alert } from "../widgets.js";
import { formatDate, isRecord, formatValue, formatName } from "../formatting.js";

const PAGE_SIZE = 50;

function formatDetails({ name, title, scene, settings, started, titles }) {
  const formatSetting = ([input, value]) =>
    isRecord(value)
      ? formatValue(Object.keys(value))
      : `${titles.settings?.[input] ?? formatName(input)} ${formatValue(value)}`;
  const parts = [
    formatDate(started),
    name && title,
    scene !== "main" && (titles.scenes?.[scene] ?? formatName(scene)),
    ...Object.entries(settings).map(formatSetting),
  ];
  return parts.filter(Boolean).join(" · ");
}

function Game({ game, mutate }) {
  const [path, displayName] = [`games/${game.id}`, game.name || game.title];
  const deleteGame = () => confirm(`Delete ${displayName} for good?`) && mutate("DELETE", path);
  const renameGame = () => {
    const name = prompt("What is this game called?", displayName);
    if (name !== null) mutate("PUT", `${path}/name`, { name: name.trim() });
  };
  return html`
    <li>
      <div><a href=${buildTableLink(game.tokens.gm)}>${displayName}</a><small>${formatDetails(game)}</small></div>
      <span class=${game.outcome ? "chip" : "chip live"}>${game.titles.outcomes?.[game.outcome] ?? formatName(game.outcome ?? "in play")}</span>
      <span class="row tight">
        <${ActionButton} class="quiet" aria-label="Rename ${displayName}" onClick=${renameGame}>Rename<//>
        <${ActionButton} class="quiet" aria-label="Delete ${displayName}" onClick=${deleteGame}>Delete<//>
      </span>
    </li>`;
}

export function Games() {
  const [{ skip, mutationCount }, setState] = useState({ skip: 0, mutationCount: 0 });
  const games =
    useQuery(["GET", `games?skip=${skip}`], { version: mutationCount, isPolled: true }).value ?? [];
  const [runAction, error] = useAction();
  const loadPage = (skip) => setState({ skip, mutationCount: mutationCount + 1 });
  const mutate = (method, path, body) =>
    runAction(() => callApi(method, path, { body }).then(() => loadPage(skip)));
  if (!games.length && !skip) return null;
  return html`
    <section id="games" class="stack">
      <h2 class="label">Your games</h2>
      <ul class="games">${games.map((game) => html`<${Game} key=${game.id} game=${game} mutate=${mutate} />`)}</ul>
      <${Alert} error=${error} />
      <div class="row">
        ${skip > 0 && html`<button onClick=${() => loadPage(skip - PAGE_SIZE)}>Newer games</button>`}
        ${games.length === PAGE_SIZE && html`<button onClick=${() => loadPage(skip + PAGE_SIZE)}>Older games</button>`}
      </div>
    </section>`;
}
