// Render the screen that the route names.

import { html, render, useEffect } from "../vendor/preact.js";
import { isKeyRejected } from "./api.js";
import { Dice } from "./lobby/dice.js";
import { Home } from "./lobby/home.js";
import { KeyPrompt } from "./lobby/key.js";
import { NewGame } from "./lobby/new-game.js";
import { SharedLinkPage } from "./lobby/sharing.js";
import { route } from "./route.js";
import { readItem } from "./storage.js";
import { Table } from "./table/table.js";
import { TopBar } from "./widgets.js";
import { Drafts } from "./workbench/drafts.js";
import { ManualPage } from "./workbench/manual.js";
import { Workbench } from "./workbench/workbench.js";

function selectScreen({ page, ruleset, draft, after, choose, shared }) {
  if (isKeyRejected.value) return KeyPrompt;
  if (shared) return SharedLinkPage;
  if (page === "dice") return Dice;
  if (page === "manual") return ManualPage;
  if (page === "workbench") return ruleset || draft ? Workbench : Drafts;
  return ruleset || (after && !choose) ? NewGame : Home;
}

function App() {
  const { token, page, ruleset, draft, after, shared, from } = route.value;
  const Screen = selectScreen(route.value);
  // The key remounts the screen for each resource, so a late response cannot update another.
  const key = JSON.stringify([token, page, ruleset, draft, after, shared, from, readItem("key")]);
  useEffect(() => void scrollTo(0, 0), [key, Screen]);
  if (token) return html`<${Table} key=${token} token=${token} />`;
  return html`<${TopBar} /><${Screen} key=${key} ...${route.value} />`;
}

render(html`<${App} />`, document.body);
