// One seat's connection to its game, as one state.

import { useEffect, useReducer, useState } from "../../vendor/preact.js";
import { runExclusive, sleep } from "../hooks.js";
import { request, subscribe } from "../transport.js";

const RETRY_DELAY_MS = 1000;
const INITIAL_STATE = {
  seen: 0,
  events: [],
  undone: [],
  view: null,
  isOffline: false,
  rejection: null,
  failure: null,
};

function reduceTable(table, { state, ...change }) {
  if (!state) return { ...table, ...change };
  // A move is reported by both its response and the event stream, in either order.
  const firstIndex = state.seen - state.events.length;
  if (state.seen < table.seen || firstIndex > table.seen) return table;
  const newEvents = state.events.slice(table.seen - firstIndex);
  // A rejection applies to one game state, and is cleared when the state changes.
  const rejection = newEvents.length || table.isOffline ? null : table.rejection;
  const events = newEvents.length ? [...table.events, ...newEvents] : table.events;
  const undone = newEvents.length ? [...table.undone, ...state.undone] : table.undone;
  return { ...table, ...state, ...change, events, undone, rejection };
}

function useIsVisible() {
  const [isVisible, setIsVisible] = useState(!document.hidden);
  useEffect(() => {
    const updateVisibility = () => setIsVisible(!document.hidden);
    document.addEventListener("visibilitychange", updateVisibility);
    return () => document.removeEventListener("visibilitychange", updateVisibility);
  }, []);
  return isVisible;
}

async function streamEvents(token, since, signal, dispatch) {
  while (!signal.aborted) {
    try {
      await subscribe(`table/events?since=${since}`, { token, signal }, (state) => {
        since = state.seen;
        dispatch({ state, isOffline: false });
      });
    } catch (failure) {
      if (failure.code === "no-token") return dispatch({ failure });
    }
    if (!signal.aborted) dispatch({ isOffline: true });
    await sleep(RETRY_DELAY_MS);
  }
}

/** Return the seat's state with all its events, and functions to query and act. */
export function useTable(token) {
  const [table, dispatch] = useReducer(reduceTable, INITIAL_STATE);
  const isVisible = useIsVisible();
  useEffect(() => {
    // A browser allows six connections per host, so hidden tabs release theirs.
    if (!isVisible) return;
    const controller = new AbortController();
    streamEvents(token, table.seen, controller.signal, dispatch);
    return () => controller.abort();
  }, [isVisible]);
  const send = (method, path, options) => request(method, path, { ...options, token });
  const botSeats = Object.keys(table.bots ?? {}).filter((seat) => table.bots[seat]);
  useEffect(() => {
    // Every change defers the bots' moves, so that it shows at once. Any page may then run them.
    // After a failure, the next change or reconnection retries.
    if (botSeats.length && !table.isOffline && !table.view.outcome)
      send("POST", "table/bot-moves").catch(() => {});
  }, [table.seen, table.view, table.isOffline]);
  /** Run `action`, and return whether it succeeded. A rejection is shown in `panel`. */
  const tryAction = async (panel, action) => {
    dispatch({ rejection: null });
    try {
      await action();
      return true;
    } catch (error) {
      dispatch({ rejection: { panel, error } });
      return false;
    }
  };
  const postActions = async (name, bodies) => {
    let previousCount = table.seen;
    for (const fields of bodies) {
      const { seen, events, view, undone } = await send("POST", `table/${name}`, {
        body: { ...fields, seen: previousCount, defer_bots: true },
      });
      if (seen > previousCount) dispatch({ state: { seen, events, view, undone } });
      previousCount = seen;
    }
  };
  return {
    ...table,
    send,
    tryAction,
    /** Make a move, a roll, a note, a ruling or an undo for each of `bodies`. */
    play: (panel, name, ...bodies) =>
      runExclusive(() => tryAction(panel, () => postActions(name, bodies))),
    /** Change a table option. `change` is applied optimistically, and reverted on rejection. */
    async configure(panel, name, body, change) {
      dispatch(change);
      if (await tryAction(panel, () => send("PUT", `table/${name}`, { body }))) return;
      dispatch(Object.fromEntries(Object.keys(change).map((field) => [field, table[field]])));
    },
    getError: (panel) => (table.rejection?.panel === panel ? table.rejection.error : undefined),
  };
}
