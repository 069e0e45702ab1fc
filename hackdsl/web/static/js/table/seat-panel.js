// The controls that every seat has: notes, free rolls, and the choice of real dice.

import { html, useState } from "../../vendor/preact.js";
import { ActionButton, Alert, Checkbox, Form } from "../widgets.js";

export function SeatPanel({ table }) {
  const { seat } = table.view;
  const [text, setText] = useState("");
  const [isPrivate, setIsPrivate] = useState(false);
  const submit = async (kind) =>
    text.trim() &&
    (await table.play("seat", "notes", { [kind]: text, private: isPrivate })) &&
    setText("");
  const setAsking = (ask) => {
    const others = table.asked_seats.filter((name) => name !== seat);
    const change = { asked_seats: ask ? [...others, seat] : others };
    return table.configure("seat", "dice", { ask, defer_bots: true }, change);
  };
  return html`
    <section id="seat-panel" class="side-panel">
      <h2 class="label">At the table</h2>
      <${Form} class="row tight" onSubmit=${() => submit("note")}>
        <input aria-label="Note or dice" placeholder="A note, or 2d6+1" maxlength="1000" autocomplete="off" value=${text} onInput=${(event) => setText(event.target.value)} />
        <${ActionButton}>Note<//>
        <${ActionButton} type="button" onClick=${() => submit("roll")}>Roll<//>
      <//>
      <${Alert} id="note-refusal" error=${table.getError("seat")} />
      <div>
        <${Checkbox} checked=${isPrivate} onChange=${setIsPrivate}>${seat === "gm" ? "Hide it from the players" : "Show it only to the GM"}<//>
        <${Checkbox} checked=${table.asked_seats.includes(seat)} onChange=${setAsking}>I roll my own dice<//>
      </div>
    </section>`;
}
