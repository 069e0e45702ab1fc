// The balance view: how the odds move with one or two settings, beside other rules or tactics.

import { html, useState } from "../../vendor/preact.js";
import { getRulesetPath } from "../api.js";
import { formatList } from "../formatting.js";
import { useQuery } from "../hooks.js";
import { describePlay, hasObjective, NO_OBJECTIVE_MESSAGE, formatTactics } from "../lobby/odds.js";
import { listPlayableScenes, buildSettings } from "../lobby/setup.js";
import { getMetric } from "../metrics.js";
import { Alert, Select } from "../widgets.js";
import { listAxes, getDefaultRange, sampleAxis } from "./axes.js";
import { Curves, HeatMaps } from "./charts.js";
import { Nearest, useTuning } from "./nearest.js";
import { useSweep } from "./sweep.js";

const MAX_SAMPLES = { 1: 41, 2: 11 }; // Values on each axis, by the number of axes.
const DEFAULT_TARGET_PERCENT = 65;

function AxisSelect({ label, axes, axis, range, onChange, isOptional }) {
  const keys = [...(isOptional ? [""] : []), ...axes.map((candidate) => candidate.key)];
  const renderBound = (index, boundName) => html`
    <label class="end"><small>${boundName}</small>
      <input type="number" step="any" aria-label="${axis.label} ${boundName}" value=${range[index]}
        onInput=${(event) => onChange({ key: axis.key, range: range.with(index, event.target.value) })} />
    </label>`;
  return html`
    <div class="row tight axis">
      <label><small>${label}</small>
        <${Select} aria-label=${label} values=${keys} value=${axis?.key ?? ""} formatLabel=${(key) => axes.find((candidate) => candidate.key === key)?.label ?? "Nothing"} onChange=${(key) => onChange({ key })} />
      </label>
      ${axis && !axis.options && [renderBound(0, "from"), renderBound(1, "to")]}
    </div>`;
}

/** Return the `scene` of `description` to compare along `axes`, or the `reason` that there is none. */
function findComparableScene(description, ownScene, axes) {
  const scenes = listPlayableScenes(description).filter(
    (candidate) => hasObjective(candidate) && getMetric(candidate) === getMetric(ownScene),
  );
  if (!scenes.length)
    return { reason: `it is not played for ${ownScene.score ? "a score" : "a win"}` };
  const matches = scenes.filter((candidate) => axes.every((axis) => axis.existsIn(candidate)));
  const scene = matches.find((candidate) => candidate.scene === ownScene.scene) ?? matches[0];
  const missing = axes.filter((axis) => !axis.existsIn(scenes[0])).map((axis) => axis.label);
  return scene ? { scene } : { reason: `it has no setting like ${formatList(missing)}` };
}

/**
 * Return the `sources` to plot: these rules under the chosen tactics and best play, and `other`.
 * `reason` says why `other` is left out.
 */
function useSeries(rules, setup, other, axes) {
  const { value, isStale } = useQuery(other && ["GET", getRulesetPath(other.name)]);
  const { scene, reason } = value && !isStale ? findComparableScene(value, setup.scene, axes) : {};
  const sources = [
    setup.tactics && {
      label: formatTactics(setup.tactics),
      scene: setup.scene,
      fields: { ...rules, tactics: setup.tactics },
    },
    {
      label: scene && !setup.tactics ? "These rules" : undefined,
      scene: setup.scene,
      fields: rules,
    },
    other &&
      scene && {
        label: other.title,
        scene,
        fields: { ruleset: other.name, after: rules.after, carry: rules.carry },
      },
  ].filter(Boolean);
  return { sources, reason: other && reason };
}

function Sweep({ axes, ranges, sources, setup }) {
  const metric = getMetric(setup.scene);
  const isProbability = metric.field === "win";
  const [targetText, setTargetText] = useState(isProbability ? String(DEFAULT_TARGET_PERCENT) : "");
  const [otherAimsText, setOtherAimsText] = useState("");
  const [isStopped, setIsStopped] = useState(false);
  const values = axes.map((axis, index) =>
    sampleAxis(axis, ranges[index], MAX_SAMPLES[axes.length]),
  );
  const points = values.reduce(
    (prefixes, samples) => prefixes.flatMap((point) => samples.map((value) => [...point, value])),
    [[]],
  );
  const applyPoint = (point, baseValues) =>
    axes.reduce((formValues, axis, index) => axis.apply(formValues, point[index]), baseValues);
  const buildBody = ({ fields, scene }, point) => ({
    ...fields,
    scene: scene.scene,
    settings: buildSettings(scene, applyPoint(point, setup.values)),
  });
  const getResult = useSweep(
    points.flatMap((point) => sources.map((source) => buildBody(source, point))),
    !isStopped,
    () => setIsStopped(true),
  );
  const series = sources.map((source) => {
    const cells = points.map((point) => ({ point, ...getResult(buildBody(source, point)) }));
    const oddsList = cells.flatMap((cell) => cell.odds ?? []);
    const play = describePlay(oddsList);
    const suffix = oddsList.some((odds) => odds.play) ? ` (${play.toLowerCase()})` : "";
    return { label: source.label ? source.label + suffix : play, cells };
  });
  const cells = series.flatMap((entry) => entry.cells);
  const doneCount = cells.filter((cell) => cell.odds || cell.error).length;
  const target = targetText === "" ? NaN : Number(targetText) / (isProbability ? 100 : 1);
  const aims = [
    targetText && (isProbability ? `${targetText}%` : `score=${targetText}`),
    ...otherAimsText.split(";").map((text) => text.trim()),
  ].filter(Boolean);
  // The search waits for the chart, as they share the solver. If every cell failed, so would it.
  const canSearch = doneCount === cells.length && series[0].cells.some((cell) => cell.odds);
  const search = useTuning(canSearch && buildBody(sources[0], points[0]), axes, ranges, aims);
  const nearest = series[0].cells.find((cell) => String(cell.point) === String(search.point));
  return html`
    <${axes.length > 1 ? HeatMaps : Curves} ...${{ axes, values, series, metric, target, nearest }} />
    <${Alert} error=${series.find((entry) => entry.cells.every((cell) => cell.error))?.cells[0]?.error} />
    ${
      doneCount < cells.length &&
      html`
      <div class="row tight progress">
        <progress aria-label="Settings worked out" max=${cells.length} value=${doneCount}></progress>
        <button type="button" onClick=${() => setIsStopped(!isStopped)}>${isStopped ? "Go on" : "Stop"}</button>
      </div>`
    }
    <div id="nearest" class="row note">
      <label class="row tight">
        ${"Nearest to "}
        <input type="number" step="any" value=${targetText} onInput=${(event) => setTargetText(event.target.value)} />
        ${(isProbability ? "% " : " ") + metric.caption}
      </label>
      <label class="row tight">
        ${"and to "}
        <input type="text" class="aims" aria-label="Other aims" placeholder="stress=3..5; caught=10%" value=${otherAimsText} onChange=${(event) => setOtherAimsText(event.target.value)} />
      </label>
      <${Nearest} axes=${axes} ...${search} onUse=${(point) => setup.setValues(applyPoint(point, setup.values))} />
    </div>`;
}

/**
 * `rules` are the request fields that identify the rules. `original` is the ruleset they extend.
 */
export function Balance({ rules, setup, original = "" }) {
  const allAxes = listAxes(setup);
  const state = { first: {}, second: {}, beside: original, ...setup.choices.balance };
  const setState = (balance) => setup.update({ balance });
  const findAxis = ({ key }) => allAxes.find((candidate) => candidate.key === key);
  const first =
    findAxis(state.first) ?? allAxes.find((candidate) => !candidate.options) ?? allAxes[0];
  const second = findAxis(state.second) === first ? undefined : findAxis(state.second);
  const axes = [first, second].filter(Boolean);
  const lostAxes = [state.first, state.second].filter((choice) => choice.key && !findAxis(choice));
  const rulesets = useQuery(["GET", "rulesets"]).value ?? [];
  const other = rulesets.find((entry) => entry.name === state.beside);
  const { sources, reason } = useSeries(rules, setup, other, axes);
  const chooseAxis = (name) => (choice) =>
    setState({ ...state, [name]: { ...choice, label: findAxis(choice)?.label } });
  const getRange = (axis, { key, range }) =>
    axis && !axis.options ? (key === axis.key && range) || getDefaultRange(axis) : [];
  const ranges = [getRange(first, state.first), getRange(second, state.second)];
  if (!hasObjective(setup.scene)) return html`<p class="faint">${NO_OBJECTIVE_MESSAGE}</p>`;
  if (!first)
    return html`<p class="faint">There is nothing to vary: these rules have no inputs.</p>`;
  return html`
    <div id="balance" class="stack">
      <div class="row choices">
        <${AxisSelect} label="Vary" axes=${allAxes} axis=${first} range=${ranges[0]} onChange=${chooseAxis("first")} />
        <${AxisSelect} label="Against" isOptional axes=${allAxes.filter((candidate) => candidate !== first)} axis=${second} range=${ranges[1]} onChange=${chooseAxis("second")} />
        <label class="axis"><small>Beside</small>
          <${Select} aria-label="Beside" values=${["", ...rulesets.map((entry) => entry.name)]} value=${state.beside} onChange=${(beside) => setState({ ...state, beside })}
            formatLabel=${(name) => rulesets.find((entry) => entry.name === name)?.title ?? "No other rules"} />
        </label>
      </div>
      ${lostAxes.length > 0 && html`<p class="note">${`${formatList(lostAxes.map((choice) => choice.label))} is no longer there to vary.`}</p>`}
      ${reason && html`<p class="note">${`${other.title} is not drawn: ${reason}.`}</p>`}
      <${Sweep} ...${{ axes, ranges, sources, setup }} />
    </div>`;
}
