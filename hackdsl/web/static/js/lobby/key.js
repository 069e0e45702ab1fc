// The screen for a browser whose key is missing, or is rejected by the server.

import { html, useState } from "../../vendor/preact.js";
import { storeKey } from "../api.js";
import { useTitle } from "../hooks.js";
import { buildTableLink, navigate } from "../route.js";
import { readItem } from "../storage.js";
import { request } from "../transport.js";
import { Form } from "../widgets.js";

/** Open a seat's table if `text` ends with its token, and otherwise store its last word as the key. */
async function openLink(text) {
  const token = text.match(/([\w-]+)\W*$/)?.[1] ?? "";
  await request("GET", "table/about", { token }).then(
    () => navigate(buildTableLink(token)),
    () => storeKey(token),
  );
}

export function KeyPrompt() {
  const [text, setText] = useState("");
  useTitle("The GM's link");
  return html`
    <main class="page narrow">
      <h1>The lobby is the GM's</h1>
      <p class="lead">
        ${readItem("key") && "The key that this browser has is not this server's. "}
        Open the GM's link, which the server printed when it started, or paste it here.
      </p>
      <${Form} class="row tight" onSubmit=${() => openLink(text)}>
        <input aria-label="The GM's link" placeholder="http://…/#key=…" required autocomplete="off"
          value=${text} onInput=${(event) => setText(event.target.value)} />
        <button class="primary">Open the lobby</button>
      <//>
      <p class="faint small">A player needs no key. Ask the GM for the link to your seat, and open it or paste it here.</p>
    </main>`;
}
