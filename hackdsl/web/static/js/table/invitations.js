// A link for each seat. It replaces the table, because players see this screen to scan their codes.

import { html, useRef, useState } from "../../vendor/preact.js";
import { formatSeat } from "../formatting.js";

function Invitation({ seat, url, qr }) {
  const [urlInput, [isCopied, setIsCopied]] = [useRef(), useState(false)];
  // The Clipboard API needs a secure context, and a home network has no HTTPS.
  const copyUrl = () => {
    urlInput.current.select();
    setIsCopied(document.execCommand("copy"));
  };
  return html`
    <li class="card stack" data-seat=${formatSeat(seat)}>
      <h3>${formatSeat(seat)}</h3>
      <img src=${qr} alt="QR code of the link for ${formatSeat(seat)}" />
      <input ref=${urlInput} readonly value=${url} aria-label="Link for ${formatSeat(seat)}" />
      <div class="row tight">
        <button onClick=${copyUrl}>${isCopied ? "Copied" : "Copy"}</button>
        <a class="button" href=${url} target="_blank">Open</a>
      </div>
    </li>`;
}

export function Invitations({ links }) {
  const isLocal = /^(localhost|127\.[\d.]+|\[::1\])$/.test(new URL(links[0].url).hostname);
  return html`
    <main id="invitations" class="page">
      <h2>A link for each seat</h2>
      <p class="faint">Each player scans their own. The onlooker's shows only what is public.</p>
      ${isLocal && html`<p class="note">These links work on this computer only. For phones, start the server with <code>--host 0.0.0.0</code>.</p>`}
      <ul class="links">${links.filter((link) => link.seat !== "gm").map((link) => html`<${Invitation} ...${link} />`)}</ul>
    </main>`;
}
