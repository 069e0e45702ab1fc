// How a new game is run: hints, the GM's choices, real dice and bots.

import { html } from "../../vendor/preact.js";
import { callApi } from "../api.js";
import { DEBOUNCE_MS, useQuery } from "../hooks.js";
import { buildTableLink, navigate } from "../route.js";
import { Checkbox } from "../widgets.js";
import { Bots, filterValidBots } from "./bots.js";

export const startGame = async (body) =>
  navigate(buildTableLink((await callApi("POST", "games", { body })).tokens.gm));

/** Return the scene with its seats resolved, and the request `fields` for the chosen options. */
export function usePlayOptions(rules, setup) {
  // Seats may derive from rosters, so the server must resolve them.
  const hasRosters = setup.scene?.rosters.length > 0;
  const resolved = useQuery(hasRosters && ["POST", "scene", { ...rules, ...setup.fields }], {
    delay: DEBOUNCE_MS,
  });
  const scene = (hasRosters && resolved.value) || setup.scene;
  const {
    hints = false,
    gm_plays = true,
    dice = null,
    bots = setup.scene?.bots ?? {},
  } = setup.choices;
  return {
    scene,
    bots,
    fields: { hints, gm_plays, dice, bots: scene ? filterValidBots(scene, bots) : {} },
  };
}

export const PlayOptions = ({ setup, options: { scene, bots, fields } }) => html`
  <${Checkbox} checked=${fields.hints} onChange=${(hints) => setup.update({ hints })}>Players may ask for hints<//>
  <${Checkbox} checked=${fields.gm_plays} onChange=${(gm_plays) => setup.update({ gm_plays })}>I make the GM's choices<//>
  <${Checkbox} checked=${fields.dice === "ask"} onChange=${(asks) => setup.update({ dice: asks ? "ask" : null })}>We roll real dice<//>
  <${Bots} scene=${scene} bots=${fields.bots} onChange=${(seat, kind) => setup.update({ bots: { ...bots, [seat]: kind } })} />`;
