// Pass-and-play on one device: it shows one seat at a time, and a cover screen between seats.

import { html, useState } from "../../vendor/preact.js";
import { formatSeat, capitalise } from "../formatting.js";

/** `table` is the GM's connection, and `renderSeat` renders one seat's view. */
export function PassAndPlay({ table, about, renderSeat }) {
  const humanSeats = Object.keys(about.seats).filter((seat) => !table.bots[seat]);
  // With at most one human seat, no cover screen is needed.
  const [{ holder, recipient }, setState] = useState({
    holder: humanSeats.length > 1 ? undefined : (humanSeats[0] ?? "gm"),
  });
  const { to_move, waiting } = table.view;
  const mover = (waiting ?? [to_move]).find((seat) => seat && !table.bots[seat]);
  const next = waiting?.includes(holder) ? holder : (mover ?? holder ?? null);
  const awaited = holder === undefined ? next : recipient;
  if (awaited)
    return html`
      <main id="cover" class="page narrow">
        <h2>Pass this to ${formatSeat(awaited)}</h2>
        <button class="primary" onClick=${() => setState({ holder: awaited })}>I am ${formatSeat(awaited)}</button>
      </main>`;
  const handover =
    next !== (holder ?? null) &&
    html`<button id="pass" class="primary" onClick=${() => setState({ holder, recipient: next })}>${capitalise(formatSeat(next))} is next: pass it on</button>`;
  return renderSeat(holder ?? null, handover);
}
