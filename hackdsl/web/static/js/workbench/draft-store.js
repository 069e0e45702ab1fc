// Drafts in local storage: their keys, their file names, and how they extend each other.

import { listKeys, readItem, readJson, writeItem, writeJson } from "../storage.js";

// A ruleset has one house-rule draft, keyed by its name. Any other draft's key starts with a slash,
// and if it came from a link, may end with the ruleset that it extends.
const TEXT_PREFIX = "draft:";
// Before a draft's key, for its optional `fileName`, `origin` and `others`.
const METADATA_PREFIX = "about:";
// Before a ruleset's name, for the `draft` that was last open on it.
const RECENT_PREFIX = "recent-draft:";
const SUFFIX = ".hack.yaml";

export const getDraftKey = ({ ruleset, draft }) =>
  TEXT_PREFIX + [...(draft ? ["", draft] : []), ...(ruleset ? [ruleset] : [])].join("/");

function parseDraftKey(key) {
  const [baseRuleset, draft, ruleset] = key.slice(TEXT_PREFIX.length).split("/");
  return baseRuleset ? { ruleset: baseRuleset } : { ruleset, draft };
}

/** Return each stored draft's id, which is its route fields, oldest first. */
export const listDrafts = () => listKeys(TEXT_PREFIX).map(parseDraftKey);

export const readDraft = (draftId) => readItem(getDraftKey(draftId));

export const writeDraft = (draftId, text) => writeItem(getDraftKey(draftId), text);

const readMetadata = (draftId) => readJson(METADATA_PREFIX + getDraftKey(draftId), {});

export const findDraft = (origin) =>
  listDrafts().find((draftId) => readMetadata(draftId).origin === origin);

export const extractTitle = (text) => text.match(/^title: *["']?(.+?)["']? *$/m)?.[1] ?? "Untitled";

/** Return the name under which the draft is downloaded, and other drafts extend it. */
export function getFileName(draftId, text = readDraft(draftId)) {
  const stem = draftId.ruleset
    ? `${draftId.ruleset}-variant`
    : extractTitle(text)
        .toLowerCase()
        .replace(/[^\p{L}\p{N}]+/gu, "-");
  return readMetadata(draftId).fileName ?? stem + SUFFIX;
}

/** Store `text` under a new key, so that no draft is overwritten. Return its id. */
export function addDraft(text, { ruleset, ...metadata } = {}) {
  let [time, draftId] = [Date.now()];
  do draftId = { ruleset, draft: (time++).toString(36) };
  while (readDraft(draftId) !== null);
  writeDraft(draftId, text.replace(/\r\n?/g, "\n"));
  writeJson(METADATA_PREFIX + getDraftKey(draftId), metadata);
  return draftId;
}

export function deleteDraft(draftId) {
  for (const prefix of ["", METADATA_PREFIX, "setup:"])
    writeItem(prefix + getDraftKey(draftId), null);
}

export const setRecentDraft = ({ ruleset, draft }) =>
  writeItem(RECENT_PREFIX + ruleset, draft ?? null);

/** Return the id of the draft that was last open on `ruleset`, or else of its house rule. */
export function getRecentDraft(ruleset) {
  const draftId = { ruleset, draft: readItem(RECENT_PREFIX + ruleset) };
  return readDraft(draftId) === null ? { ruleset } : draftId;
}

/** Return the words of the `extends` entry in `text`, which may be invalid YAML. */
const listBaseNames = (text) =>
  (text.match(/^extends *:(.*(?:\n[ -].*)*)/m)?.[1] ?? "")
    .split(/[[\]{}:,\n]/)
    .map((name) => name.replace(/ #.*/, "").replace(/^[\s"'-]+|[\s"']+$/g, ""));

/**
 * Return the texts that `text` extends, directly or not, by file name. A name without its suffix
 * matches only a draft that came from a file, so that a title cannot hide a shipped ruleset.
 */
export function collectBases(draftId, text) {
  const available = new Map();
  for (const otherId of listDrafts()) {
    if (getDraftKey(otherId) === getDraftKey(draftId)) continue;
    const [fileName, otherText] = [getFileName(otherId), readDraft(otherId)];
    available.set(fileName, otherText);
    if (readMetadata(otherId).fileName) available.set(fileName.replace(SUFFIX, ""), otherText);
  }
  available.delete(draftId.ruleset);
  // A shared draft extends the sender's texts, whatever drafts this browser has.
  for (const [name, otherText] of Object.entries(readMetadata(draftId).others ?? {}))
    available.set(name, otherText);
  const bases = new Map([[null, text]]);
  for (const extendingText of bases.values())
    for (const name of listBaseNames(extendingText))
      if (available.has(name)) bases.set(name, available.get(name));
  bases.delete(null);
  return Object.fromEntries(bases);
}
