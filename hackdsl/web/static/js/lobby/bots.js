// Who plays each seat: a person, or a bot of some kind.

import { html } from "../../vendor/preact.js";
import { Select } from "../widgets.js";
import { formatSeat, formatName } from "../formatting.js";

const listBotKinds = (scene) => [null, ...new Set(["best", "random", ...scene.tactics])];

const formatBotKind = (kind) =>
  kind === null ? "A person" : `Bot: ${kind === "best" ? "best play" : formatName(kind)}`;

/** Return the entries of `bots` whose seat and kind exist in `scene`. */
export const filterValidBots = (scene, bots) =>
  Object.fromEntries(
    Object.entries(bots).filter(
      ([seat, kind]) =>
        kind && Object.hasOwn(scene.seats, seat) && listBotKinds(scene).includes(kind),
    ),
  );

export function Bots({ scene, bots, onChange }) {
  const count = Object.keys(filterValidBots(scene, bots)).length;
  const renderSeat = (seat) => html`
    <label class="field" key=${seat}>
      <span>${formatSeat(seat)}</span>
      <${Select} aria-label="Who plays ${formatSeat(seat)}" values=${listBotKinds(scene)} value=${bots[seat] ?? null} formatLabel=${formatBotKind} onChange=${(kind) => onChange(seat, kind)} />
    </label>`;
  return html`
    <details class="bots">
      <summary>Bots${count > 0 && `: ${count}`}</summary>
      ${Object.keys(scene.seats).map(renderSeat)}
    </details>`;
}
