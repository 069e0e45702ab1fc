// The GM's choices for a ruleset, and the settings that they resolve to in a scene.

import { useLayoutEffect } from "../../vendor/preact.js";
import { toNumber } from "../numbers.js";
import { readJson, writeJson } from "../storage.js";
import { isRecord } from "../formatting.js";

export const listPlayableScenes = (description) =>
  description?.scenes.filter((scene) => scene.playable) ?? [];

/** A grid is a list of rows, each with its `name` and `cells`. Rows may be incomplete. */
export const toGrid = (rows) => Object.entries(rows).map(([name, cells]) => ({ name, cells }));

const isBlank = ({ name, cells }) => ![name, ...Object.values(cells)].join("").trim();

const fromGrid = (grid, columns) =>
  grid
    .filter((row) => !isBlank(row))
    .map(({ name, cells }) => ({
      name,
      ...Object.fromEntries(columns.map((column) => [column.name, cells[column.name] ?? ""])),
    }));

/** Return whether `value`, which may have been chosen for another scene, fits `input`'s kind. */
function isValidFor(input, value) {
  if (input.kind === "option")
    return input.options.some((option) => String(option) === String(value));
  return input.kind === "truth"
    ? typeof value === "boolean"
    : /^[-\d.,/ ]*$/.test(value) && !Array.isArray(value);
}

/** Return the entries of `values` that `scene` declares, in the API's format. */
export function buildSettings(scene, values) {
  const filterChosen = (declarations = []) =>
    declarations.filter((declaration) => Object.hasOwn(values, declaration.name));
  return Object.fromEntries([
    ...filterChosen(scene.inputs)
      .filter((input) => isValidFor(input, values[input.name]))
      .map((input) => [input.name, values[input.name]]),
    ...filterChosen(scene.rosters)
      .filter((roster) => Array.isArray(values[roster.name]))
      .map((roster) => [roster.name, fromGrid(values[roster.name], roster.columns)]),
  ]);
}

/** Convert the `settings` that a game was started with to form values. */
export const toFormValues = (settings) =>
  Object.fromEntries(
    Object.entries(settings).map(([name, value]) => [
      name,
      isRecord(value) ? toGrid(value) : value,
    ]),
  );

/** Return the defaults of the input or roster `name` as one string, or undefined if there is none. */
function serialiseDefaults(scenes, name) {
  const defaults = scenes
    .flatMap((scene) => [...scene.inputs, ...scene.rosters])
    .filter((declaration) => declaration.name === name)
    .map((declaration) => JSON.stringify(declaration.rows ?? declaration.default));
  return [...new Set(defaults)].sort().join() || undefined;
}

/**
 * The choices are persisted in local storage under `key`. Their `baselines` hold the default that
 * each typed value replaced. A value is superseded, and its baseline null, once that default changes.
 */
class Setup {
  constructor(key, description, initial = {}) {
    this.key = `setup:${key}`;
    this.choices = { values: {}, baselines: {}, ...initial, ...readJson(this.key, {}) };
    this.scenes = listPlayableScenes(description);
    this.scene = this.scenes.find((scene) => scene.scene === this.choices.scene) ?? this.scenes[0];
    this.carries = this.choices.carry ?? !this.scene?.over;
    this.carried = (this.carries && this.scene?.carried) || {};
    this.tactics = this.scene?.tactics?.find((name) => name === this.choices.tactics);
    // Precedence: typed values, then carried values, then the previous game's settings.
    const inherited = (initial.inheritedValues ?? []).filter(
      ([name]) => !Object.hasOwn(this.carried, name),
    );
    this.baselines = Object.fromEntries(
      Object.keys(this.choices.values).map((name) => [name, this.resolveBaseline(name)]),
    );
    const typed = Object.entries(this.choices.values).filter(([name]) => !this.isSuperseded(name));
    this.values = Object.fromEntries([...inherited, ...typed]);
    this.settings = this.scene ? buildSettings(this.scene, this.values) : {};
  }

  resolveBaseline(name) {
    const { baselines } = this.choices;
    const current = serialiseDefaults(this.scenes, name);
    if (!Object.hasOwn(baselines, name)) return current;
    return current === undefined || current === baselines[name] ? baselines[name] : null;
  }

  isSuperseded(name) {
    return this.baselines[name] === null;
  }

  update(fields) {
    writeJson(this.key, { ...readJson(this.key, {}), ...fields });
  }

  setValues(values) {
    const baselines = Object.keys(values).map((name) => [
      name,
      serialiseDefaults(this.scenes, name),
    ]);
    this.update({
      values: { ...this.choices.values, ...values },
      baselines: { ...this.baselines, ...Object.fromEntries(baselines) },
    });
  }

  getValue({ name, default: defaultValue }) {
    return Object.hasOwn(this.settings, name)
      ? this.settings[name]
      : Object.hasOwn(this.carried, name)
        ? this.carried[name]
        : defaultValue;
  }

  getGrid({ name, rows }) {
    return Object.hasOwn(this.settings, name) ? this.values[name] : toGrid(rows);
  }

  /** The request fields for these choices. */
  get fields() {
    return { scene: this.scene?.scene, settings: this.settings };
  }
}

/** Return the `Setup` stored under `key`, and persist its baselines as `description` changes. */
export function useSetup(key, description, initial) {
  const setup = new Setup(key, description, initial);
  const { baselines } = setup;
  const isChanged = JSON.stringify(baselines) !== JSON.stringify(setup.choices.baselines);
  useLayoutEffect(() => void (isChanged && setup.update({ baselines })));
  return setup;
}

/** A third has no exact decimal, so an input with such a step is typed as a fraction. */
export const isDecimal = (input) => Number.isInteger(toNumber(input.step ?? 1) * 1000);
