// The event log: one entry for each event, with consecutive rolls grouped.

import { html, useLayoutEffect, useMemo, useRef } from "../../vendor/preact.js";
import {
  formatValue,
  formatSeat,
  capitalise,
  formatName,
  getTitle,
  isFraction,
  isRecord,
} from "../formatting.js";
import { InlineMarkup } from "../widgets.js";
import { RollGroup } from "./dice.js";

const MAX_EVENTS = 1000;

/** Format a move's text with its name replaced by its `title`, if it has one. */
export function formatMove({ move, title }) {
  const args = formatName(move.split(" ").slice(1).join(" "));
  return title ? [title, args].filter(Boolean).join(": ") : formatName(move);
}

function formatRuling(event, { view, about }) {
  if ("go" in event) return `The GM goes to ${event.title ?? formatName(event.go)}.`;
  if ("set" in event) {
    const text =
      isFraction(event.value) || isRecord(event.value) ? formatValue(event.value) : event.text;
    return `The GM sets ${view.vars[event.set]?.title ?? formatName(event.set)} to ${text}.`;
  }
  const roster = getTitle(about.rosters.find(({ name }) => name === event.roster));
  return {
    add: `The GM adds ${event.row} to ${roster}.`,
    remove: `The GM removes ${event.row} from ${roster}.`,
    set: `The GM sets ${event.row}'s ${formatName(event.column)} to ${event.text}.`,
  }[event.change];
}

/** In a game with opponents, an outcome's title is from the first seat's side, so add a verdict. */
function renderOutcome(event, { view: { seat }, about }) {
  const seats = Object.keys(about.seats);
  const hasVerdict =
    seats.includes(seat) &&
    !about.score &&
    about.outcomes.some((outcome) => outcome.win) &&
    seats.some((other) => isOpposed(other, about.seats));
  const opposed = isOpposed(seat, about.seats);
  const title = html`<span class="outcome">${getTitle({ title: event.title, name: event.outcome })}</span>`;
  if (!hasVerdict) return title;
  return html`
    <b class="verdict">${event.win === opposed ? "You lose" : "You win"}</b>
    <small>${opposed && `For ${formatSeat(seats[0])}: `}${title}</small>`;
}

const EVENT_RENDERERS = {
  say: (event) => event.text,
  move: (event) => html`
    <span class="chip">${event.for ?? formatSeat(event.seat)}</span>
    <b>${formatMove(event)}${"value" in event && ` = ${formatValue(event.value ?? "nothing")}`}</b>`,
  choice: (event) =>
    `${capitalise(formatSeat(event.seat))} has chosen, in secret for now: ${formatMove(event)}.`,
  draw: ({ item }) => html`Drawn<b>${formatValue(item)}</b>`,
  ruling: formatRuling,
  player_note: ({ seat, text, to }) =>
    html`<span class=${to ? "chip secret" : "chip"}>${formatSeat(seat)}${to && " (private)"}</span><span>${text}</span>`,
  undo: () => "That is taken back.",
  outcome: renderOutcome,
};

/** An undo does not take back a note or a free roll, even one in the middle of a move. */
const isAside = ({ event, seat }) => event === "player_note" || (event === "roll" && !!seat);

/** `undone` lists the undone ranges of `events`, each as `[start, end]`. */
function groupEvents(events, undone) {
  const entries = [];
  // A secret choice needs no entry once a move has revealed it.
  const lastMoveIndex = events.findLastIndex((event) => event.event === "move");
  for (let index = Math.max(0, events.length - MAX_EVENTS); index < events.length; index++) {
    const [event, previous] = [events[index], entries.at(-1)];
    const isUndone =
      !isAside(event) && undone.some(([start, end]) => start <= index && index < end);
    if (event.event === "choice" && index < lastMoveIndex) continue;
    if (event.event !== "roll") entries.push({ index, isUndone, event });
    else if (previous?.rolls && previous.isUndone === isUndone) previous.rolls.push(event);
    else entries.push({ index, isUndone, rolls: [event] });
  }
  return entries;
}

function Entry({ event, rolls, isUndone, isLatest, view, about }) {
  const body = rolls
    ? html`<${RollGroup} rolls=${rolls} customDice=${about.dice} />`
    : EVENT_RENDERERS[event.event]?.(event, { view, about });
  const classes = [
    event?.event === "outcome" ? "banner" : (event?.event ?? "throw"),
    event?.win && "win",
    isLatest && "latest",
    isUndone && "undone",
  ];
  return html`<li class=${classes.filter(Boolean).join(" ")}>${isUndone ? html`<del>${body}</del>` : body}</li>`;
}

/** A win is the first seat's, and so a loss for a seat on another side. */
function isOpposed(seat, sides) {
  const [firstSeat] = Object.keys(sides);
  return Object.hasOwn(sides, seat) && (sides[seat] ?? seat) !== (sides[firstSeat] ?? firstSeat);
}

export function Log({ table: { events, undone, view }, about }) {
  const scroller = useRef();
  const scrollToEnd = () => scroller.current?.scrollTo(0, scroller.current.scrollHeight);
  useLayoutEffect(scrollToEnd, [events]);
  useLayoutEffect(() => {
    // The dock below grows and shrinks, which must not hide the latest entry.
    const observer = new ResizeObserver(scrollToEnd);
    observer.observe(scroller.current);
    return () => observer.disconnect();
  }, []);
  // Only a choice among the dice keeps them pinned, since they would otherwise cover the result.
  const usesDice = view.moves.some((move) => move.args.some((arg) => arg.formula || arg.some_of));
  const renderedEntries = useMemo(() => {
    const entries = groupEvents(events, undone);
    const latest = usesDice && entries.findLast((entry) => entry.rolls && !entry.isUndone);
    return entries.map(
      (entry) =>
        html`<${Entry} key=${entry.index} ...${entry} isLatest=${entry === latest} view=${view} about=${about} />`,
    );
  }, [events, usesDice, about]);
  return html`
    <section id="story" ref=${scroller} aria-label="What has happened" tabindex="0">
      <p id="about" class="lead"><${InlineMarkup} text=${about.about ?? ""} /></p>
      <ol id="log" class=${about.score ? "scored" : isOpposed(view.seat, about.seats) ? "opposed" : undefined} aria-live="polite">${renderedEntries}</ol>
    </section>`;
}
