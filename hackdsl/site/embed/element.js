// Define <hackdsl-game>. The game runs in a frame of this site, so the site needs no CORS headers.

{
  const frameUrl = new URL("frame.html", document.currentScript.src);

  class GameElement extends HTMLElement {
    #frame = Object.assign(document.createElement("iframe"), { title: "Game", loading: "lazy" });

    connectedCallback() {
      addEventListener("message", this.#onMessage);
      if (this.shadowRoot) return;
      this.#frame.style.cssText = "display: block; width: 100%; height: 12em; border: 0";
      this.#frame.src = frameUrl;
      this.attachShadow({ mode: "open" }).append(this.#frame);
    }

    disconnectedCallback() {
      removeEventListener("message", this.#onMessage);
    }

    #onMessage = ({ source, data }) => {
      if (source !== this.#frame.contentWindow) return;
      if (data.height) this.#frame.style.height = `${Number(data.height)}px`;
      if (!data.isReady) return;
      const attributes = ["ruleset", "scene", "settings", "seat"].map((name) => [
        name,
        this.getAttribute(name),
      ]);
      const text = this.querySelector("script")?.textContent;
      source.postMessage({ ...Object.fromEntries(attributes), text }, frameUrl.origin);
    };
  }

  if (!customElements.get("hackdsl-game")) customElements.define("hackdsl-game", GameElement);
}
