// The members of each class that wraps a Python object. `tests/site` compares them with Python's.

const splitNames = (text) => text.split(/\s+/);

export const FUNCTIONS = splitNames(
  "load restore validate roll rolls odds catalogue import_tables list_tables",
);

// A method's number is its count of positional parameters. An object of options may follow them.
export const CLASSES = {
  Ruleset: {
    fields: splitNames("title about version license credit scenes"),
    methods: {
      ...Object.fromEntries(
        splitNames(`describe start odds tune simulate strategy analyse analyze notes warnings goal
          merged`).map((name) => [name, 0]),
      ),
      expression: 1,
      changes: 1,
      export: 1,
    },
  },
  Expression: { fields: [], methods: { roll: 0, rolls: 1, odds: 0 } },
  Game: {
    fields: splitNames(
      "ruleset scene seats to_move outcome turn bots places asked_seats roll_request",
    ),
    methods: {
      describe: 1,
      view: 1,
      events: 2,
      event_numbers: 2,
      undone: 2,
      move: 2,
      hint: 1,
      why: 2,
      undo: 0,
      set: 2,
      go: 1,
      add_row: 3,
      remove_row: 2,
      note: 2,
      roll: 2,
      submit_roll: 0,
      save: 0,
      records: 1,
      replay: 1,
      hands_anything_to: 1,
      set_bot: 2,
      run_bots: 0,
      use_dice: 2,
    },
  },
};

export class HackdslError extends Error {
  name = "HackdslError";

  constructor({ error, text = error.message }) {
    super(error.message);
    Object.assign(this, error, { text });
  }
}

/** Return an object with the members of `className`, each of which calls `call(name, args)`. */
export function createWrapper(className, call) {
  const { fields, methods } = CLASSES[className];
  const wrapper = {};
  for (const name of fields) Object.defineProperty(wrapper, name, { get: () => call(name, []) });
  for (const name of Object.keys(methods)) wrapper[name] = (...args) => call(name, args);
  return wrapper;
}
