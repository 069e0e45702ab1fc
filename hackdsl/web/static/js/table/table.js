// The table: the screen that a seat's link opens.

import { html, useState } from "../../vendor/preact.js";
import { useQuery, useTitle } from "../hooks.js";
import { buildLink, buildTableLink } from "../route.js";
import { readJson, writeJson } from "../storage.js";
import { isOnDevice } from "../transport.js";
import { Alert, Logo, Select } from "../widgets.js";
import { formatValue, formatSeat, getTitle } from "../formatting.js";
import { Board } from "./board.js";
import { useTable } from "./connection.js";
import { Dock } from "./dock.js";
import { GmPanel } from "./gm.js";
import { Invitations } from "./invitations.js";
import { Log } from "./log.js";
import { PassAndPlay } from "./passing.js";
import { Roster } from "./rosters.js";
import { SeatPanel } from "./seat-panel.js";

// A sentinel among the "View as" options. No seat has an empty name.
const PASS_AND_PLAY = "";

function Settings({ about, inputs }) {
  const entries = about.inputs.filter((input) => input.name in inputs);
  return (
    entries.length > 0 &&
    html`
    <details>
      <summary class="label">Settings</summary>
      <dl>${entries.map((input) => html`<dt>${getTitle(input)}</dt><dd>${formatValue(inputs[input.name])}</dd>`)}</dl>
    </details>`
  );
}

const Game = ({ table, about, gmHref, hidden, handover, children }) => html`
  <main id="table" hidden=${hidden}>
    <${Board} view=${table.view} />
    <div id="play">
      <${Log} table=${table} about=${about} />
      <${Dock} table=${table} about=${about} gmHref=${gmHref} handover=${handover} />
    </div>
    <div id="side">
      ${children}
      ${(table.view.seat === "gm" || Object.hasOwn(about.seats, table.view.seat)) && html`<${SeatPanel} table=${table} />`}
      ${about.rosters.map((roster) => html`<${Roster} key=${roster.name} roster=${roster} table=${table} />`)}
      <${Settings} about=${about} inputs=${table.view.inputs} />
      <p class="faint small">${about.credit}</p>
    </div>
  </main>`;

/** Return a query version that changes on reconnection, and whenever the rosters may have. */
function getRosterVersion({ events, isOffline }) {
  const firstIndex = events.findIndex((event) => "roster" in event);
  const lastIndex = events.findLastIndex((event) => "roster" in event || event.event === "undo");
  return `${isOffline} ${firstIndex >= 0 && lastIndex}`;
}

/** Return a seat's connection, and the game's description. */
function useSeat(token) {
  const table = useTable(token);
  const { value: about, error } = useQuery(["GET", "table/about"], {
    send: table.send,
    version: getRosterVersion(table),
  });
  return { table, about, failure: table.failure ?? (about ? undefined : error) };
}

/** The GM's choice of view survives a reload. Pass-and-play also lasts into the next game. */
function useViewAs(token) {
  const [viewAs, setViewAs] = useState(() => {
    const stored = readJson("view-as", {});
    if (stored.token === token) return stored.viewAs;
    return isOnDevice || stored.viewAs === PASS_AND_PLAY ? PASS_AND_PLAY : "gm";
  });
  const update = (viewAs) => {
    writeJson("view-as", { token, viewAs });
    setViewAs(viewAs);
  };
  return [viewAs, update];
}

/** The GM's view of a player's seat. It uses that seat's token, so no secret can leak. */
function SeatView({ token, ...props }) {
  const { table, about } = useSeat(token);
  return table.view && about && html`<${Game} ...${{ table, about, ...props }} />`;
}

export function Table({ token }) {
  const { table, about, failure } = useSeat(token);
  const [viewAs, setViewAs] = useViewAs(token);
  const [isInviting, setInviting] = useState(false);
  const seat = table.view?.seat;
  const controls = useQuery(seat === "gm" && ["GET", "table/controls"], {
    send: table.send,
    version: getRosterVersion(table),
  }).value;
  // Until the GM's `controls` arrive, a player's view cannot be shown in place of the GM's.
  const isReady = about && table.view && !failure && (seat !== "gm" || controls);
  const title = controls?.name || about?.title;
  const renderSeat = (viewedSeat, handover) => {
    const gmHref =
      controls &&
      (table.next
        ? buildTableLink(table.next)
        : table.view.outcome && buildLink({ after: controls.id }));
    const props = { hidden: isInviting, handover, gmHref };
    if (controls && viewedSeat !== "gm") {
      // A seat that a ruling has removed gives way to the onlooker's.
      const { token } =
        controls.links.find((link) => link.seat === viewedSeat) ??
        controls.links.find((link) => link.seat === null);
      return html`<${SeatView} key=${token} token=${token} ...${props} />`;
    }
    return html`
      <${Game} table=${table} about=${about} ...${props}>
        ${controls && html`<${GmPanel} table=${table} about=${about} controls=${controls} />`}
      <//>`;
  };
  const isPassing = seat === "gm" && viewAs === PASS_AND_PLAY;
  useTitle(isReady && (isPassing ? title : `${title} · ${formatSeat(seat)}`));
  return html`
    <header class="bar at-table">
      ${seat === "gm" ? html`<a class="brand" href="#"><${Logo} alt="Lobby" /></a>` : html`<span class="brand"><${Logo} /></span>`}
      <h1 id="title">${title ?? "hackdsl"}</h1>
      ${table.isOffline && !failure && html`<span id="offline" class="chip warn" role="status">Reconnecting…</span>`}
      ${isReady && seat !== "gm" && html`<span id="seat" class="chip live">${formatSeat(seat)}</span>`}
      ${
        isReady &&
        controls &&
        html`
        ${
          !isInviting &&
          html`<${Select} id="view-as" aria-label="View as" values=${["gm", ...Object.keys(about.seats), PASS_AND_PLAY]} value=${viewAs}
          formatLabel=${(option) => (option === PASS_AND_PLAY ? "In turn" : `As ${formatSeat(option)}`)} onChange=${setViewAs} />`
        }
        ${!isOnDevice && html`<button id="invite" class=${isInviting && "primary"} onClick=${() => setInviting(!isInviting)}>${isInviting ? "Done" : "Invite"}</button>`}`
      }
    </header>
    ${failure && html`<main class="page narrow"><${Alert} id="alert" error=${failure} /></main>`}
    ${isReady && isInviting && html`<${Invitations} links=${controls.links} />`}
    ${
      isReady &&
      (isPassing
        ? !isInviting && html`<${PassAndPlay} ...${{ table, about, renderSeat }} />`
        : renderSeat(viewAs))
    }`;
}
