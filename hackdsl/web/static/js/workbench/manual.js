// The manual, which the server sends as a tree of elements, so that no HTML is ever parsed.

import { h, html, useLayoutEffect, useRef } from "../../vendor/preact.js";
import { useQuery, useTitle } from "../hooks.js";
import { navigate, buildLink, route } from "../route.js";
import { isOnDevice } from "../transport.js";
import { Alert, Select } from "../widgets.js";
import { addDraft, findDraft, readDraft, writeDraft } from "./draft-store.js";

const buildPageLink = (read, anchor) => buildLink({ ...route.value, read, anchor });

/** Return the draft of one of the manual's files, after adding any `parts` that it lacks. */
function prepareDraft(page, { name, line, parts }) {
  const origin = `manual ${page} ${line}`;
  const draftId = findDraft(origin) ?? addDraft(parts[0], { origin, fileName: name });
  for (const part of parts.slice(1)) {
    const text = readDraft(draftId);
    // The reader may have pasted the part already, and edited it.
    const isPresent = text.split("\n").includes(part.split("\n")[0]);
    if (!isPresent) writeDraft(draftId, `${text.trimEnd()}\n\n${part}`);
  }
  return draftId;
}

/** Open the last of `files`, which extends the others, with the manual beside it at `anchor`. */
function openFiles(files, read, anchor) {
  const draftId = files.map((file) => prepareDraft(read, file)).at(-1);
  navigate(buildLink({ page: "workbench", ...draftId, panel: "manual", read, anchor }));
}

function renderNode(node, pageName) {
  if (typeof node === "string") return node;
  const { tag, page, anchor, href, files } = node;
  const children = node.children.map((child) => renderNode(child, pageName));
  if (tag === "a")
    return page
      ? h(tag, { href: buildPageLink(page, anchor) }, children)
      : h(tag, { href, target: "_blank" }, children);
  if (tag === "table")
    return html`<div class="scroller" tabindex="0"><table>${children}</table></div>`;
  if (tag !== "pre") return h(tag, { "data-anchor": anchor }, children);
  const blockAnchor = files && `block-${files.at(-1).line}-${files.at(-1).parts.length}`;
  return html`
    <pre tabindex="0" data-anchor=${blockAnchor}>${children}</pre>
    ${files && html`<button onClick=${() => openFiles(files, pageName, blockAnchor)}>Open in the workbench</button>`}`;
}

/** Scroll only the workbench's panel, if there is one, so that the editor stays in view. */
function scrollToElement(element) {
  const panel = element.closest(".panel");
  if (!panel) return element.scrollIntoView();
  panel.scrollTop += element.getBoundingClientRect().top - panel.getBoundingClientRect().top - 8;
}

export function Manual({ defaultPage }) {
  const { read, anchor } = route.value;
  const pages = useQuery(["GET", "manual"]).value ?? [];
  const name = read ?? defaultPage;
  const { value, error } = useQuery([
    "GET",
    `manual/${name.split("/").map(encodeURIComponent).join("/")}`,
  ]);
  const container = useRef();
  useLayoutEffect(() => {
    const headings = [...container.current.querySelectorAll("[data-anchor]")];
    const target = headings.find((heading) => heading.dataset.anchor === anchor);
    if (read) scrollToElement(target ?? container.current);
  }, [value, anchor]);
  return html`
    <div class="manual" ref=${container}>
      <${Select} aria-label="Page of the manual" values=${pages.map((page) => page.name)} value=${name}
        formatLabel=${(name) => pages.find((page) => page.name === name).title} onChange=${(name) => navigate(buildPageLink(name))} />
      <${Alert} error=${error} />
      <article>${value?.map((node) => renderNode(node, name))}</article>
    </div>`;
}

export function ManualPage() {
  useTitle("Manual");
  return html`<main class="page narrow"><${Manual} defaultPage=${isOnDevice ? "tutorial" : "web"} /></main>`;
}
