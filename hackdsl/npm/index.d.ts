// The shapes are those of hackdsl's line protocol and of its `--json` output.

/** A whole number, or a fraction as text, such as "7/2". */
export type Rational = number | string;
/** A fraction such as "19/24" if it is exact, and otherwise a decimal. */
export type Figure = string;
export type Bounds = [low: Figure, high: Figure];
export type Value = null | boolean | number | string | Value[] | { [field: string]: Value };
/** A player's seat, "gm", or `null` for an onlooker. */
export type Seat = string | null;
/** A shipped ruleset's name; or a text, which may extend shipped rulesets and the `others`. */
export type Source = string | { text: string; name?: string; others?: Record<string, string> };

export interface Diagnostic {
  severity: "error" | "warning" | "note";
  code: string;
  message: string;
  hint?: string;
  file?: string;
  line?: number;
  column?: number;
  end_line?: number;
  end_column?: number;
}

export interface HackdslError extends Diagnostic {}
/** Any refusal. A game that throws one is as it was. */
export class HackdslError extends Error {
  private constructor();
  /** Every fault as the command line shows it, with the line that it is in. */
  text: string;
  others?: Diagnostic[];
}

export type Argument = { name: string; default?: string } & (
  | { range: [low: number, high: number] }
  | { options: string[] }
  | { some_of: string[]; count: [fewest: number, most: number] }
  | { formula: Rational[] }
  | { text: string }
);

export interface Move {
  name: string;
  title?: string;
  help: string | null;
  args: Argument[];
}

export interface Var {
  value: Value;
  text: string;
  title?: string;
  secret?: true;
  show?: false;
  range?: [Rational, Rational];
  ranges?: Record<string, [Rational, Rational]>;
}

export interface View {
  seat: Seat;
  inputs: Record<string, Value>;
  vars: Record<string, Var>;
  to_move: string | null;
  ask: string | null;
  moves: Move[];
  waiting?: string[];
  outcome: string | null;
  win: boolean | null;
  score?: Rational;
  legal_moves?: string[];
  roll_request?: RollRequest;
  acting?: string;
  tracker?: { name: string; fallen: boolean }[];
}

export interface RollRequest {
  for: string;
  dice: string;
  title: string | null;
  accepts_total: boolean;
  seat: string;
  hidden: boolean;
  die: string;
  count: number;
  modifier: Rational;
  rolled: Rational[];
  range?: [number, number];
  faces?: Rational[];
}

/** Returns the face that a die shows, or nothing to let hackdsl roll it. */
export type DiceCallback = (request: {
  die: string;
  roll: string;
  number: number;
  faces: Rational[];
  seen_by: string[] | null;
}) => Value | void;

export interface RollEvent {
  event: "roll";
  title?: string;
  dice: string;
  faces: (number | string)[];
  dropped?: number[];
  total?: Rational;
  symbols?: Record<string, number>;
  read?: string[];
}

/** An event that is not public lists who may see it in `to`. */
export type GameEvent = { to?: string[]; for?: string } & (
  | RollEvent
  | { event: "say"; text: string }
  | { event: "draw"; item: Value }
  | { event: "move" | "choice"; seat: string; move: string; value?: Value }
  | { event: "ruling"; set?: string; value?: Value; text?: string; go?: string }
  | { event: "player_note"; seat: string; text: string }
  | { event: "undo" }
  | { event: "outcome"; outcome: string; win: boolean; title?: string }
);

export interface Roll {
  total: Value;
  text: string;
  rolls: GameEvent[];
}

export interface Spread {
  exact: boolean;
  mean: Figure | null;
  deviation: number | null;
  outcomes: Record<string, Figure>;
  tied?: true;
  method?: string;
  exact_mean?: boolean;
  cut?: Figure;
  bounds?: Record<string, Bounds>;
  intervals?: Record<string, Bounds>;
}

export interface Odds {
  exact: boolean;
  win: Figure;
  outcomes: Record<string, Figure>;
  goal: string[];
  score?: Figure;
  mixed?: true;
  play?: "found" | "random";
  qualifiers?: Record<string, "at least" | "at most" | "unknown">;
  method?: string;
  bounds?: Record<string, Bounds>;
  intervals?: Record<string, Bounds>;
  of?: Spread;
  measures?: Record<string, Spread>;
  best?: Odds;
}

export interface Tuning {
  /** Null if the figures support no setting. */
  set: Record<string, Value> | null;
  odds: Odds | null;
  aims: {
    aim: string;
    value: Figure;
    text: string;
    status: "met" | "outside" | "conflict" | "missed";
    note: string | null;
  }[];
  notes: string[];
  tried: number;
  total: number;
}

export interface Hint {
  move: string;
  win: Figure;
  best: boolean;
  exact: boolean;
  outcome: string | null;
  score?: Figure;
  share?: Figure;
  bounds?: Bounds;
  interval?: Bounds;
}

export type Input = { name: string; title: string | null; ask: string | null; default: Value } & (
  | { kind: "truth" }
  | { kind: "option"; options: Value[] }
  | { kind: "number"; range: [Rational, Rational] | null; step: Rational | null }
);

export interface Roster {
  name: string;
  title: string | null;
  ask: string;
  secret: boolean;
  columns: { name: string; kind: string }[];
  rows: Record<string, Record<string, string>>;
  /** The rows that can be picked, if the table has a `pick`. */
  bestiary?: Record<string, Record<string, string>>;
}

export interface Subgame {
  name: string;
  title: string;
  /** Null for another scene of the same ruleset. */
  ruleset: string | null;
  scene: string;
  after: string | null;
  seats: string[];
  /** The value of each input, which the setting `NAME.INPUT` changes. */
  inputs: Record<string, number | string | boolean>;
  outcomes: Scene["outcomes"];
}

export interface Scene {
  scene: string;
  title: string | null;
  about: string | null;
  playable: boolean;
  /** Each player's seat, with its side. */
  seats: Record<string, string | null>;
  inputs: Input[];
  rosters: Roster[];
  outcomes: { name: string; title: string | null; win: boolean }[];
  score: boolean;
  tactics: string[];
  subgames: Subgame[];
  tables: string[];
  functions: Record<string, string[]>;
  dice: Record<string, (number | string)[]>;
}

export interface Setup {
  scene?: string;
  settings?: Record<string, Value>;
}

export interface Dice {
  seed?: number;
  /** What each die shows, in rolling order. */
  faces?: Value[] | string;
}

export interface Work {
  budget?: number;
  /** Hears the share of the budget that is spent. */
  progress?: (share: number) => void;
}

export interface Question extends Setup, Work {
  goal?: string[];
  of?: string | string[];
  maximise?: string;
  minimise?: string;
  tactics?: string;
  exact?: boolean;
  after?: Game;
}

export interface TuningQuestion extends Omit<Question, "of"> {
  /** Each input's values: a list, text such as "1..5", or null for all. */
  vary: Record<string, string | Value[] | null>;
  aim: string | string[];
  /** In seconds. */
  timeout?: number;
}

export interface Start extends Setup, Dice {
  /** A finished game whose values carry. */
  after?: Game;
  dice?: DiceCallback | "ask";
  /** If false, the GM's choices take their defaults, or are drawn. */
  gm_plays?: boolean;
  /** For a seat or side: "best", "random" or the name of some tactics. */
  bots?: Record<string, string>;
  progress?: Work["progress"];
}

export interface Simulation extends Omit<Question, "exact"> {
  games?: number;
  policy?: "best" | "random";
  mistakes?: number;
  seed?: number;
}

export type Objective = Omit<Question, "of" | "tactics" | "exact">;
/** What the command's `--json` prints. */
export type Report = Record<string, Value>;

export interface Converted {
  text: string;
  notes: Diagnostic[];
}

export interface Export extends Setup, Work {
  spoilers?: boolean;
  odds?: boolean;
  strategy?: boolean;
  tables?: string[];
  foundry_version?: number;
}

export interface Expression {
  roll(options?: Dice): Roll;
  rolls(times: number, options?: { seed?: number }): Value[];
  odds(options?: Work): Spread;
}

export interface Ruleset {
  readonly title: string | null;
  readonly about: string | null;
  readonly version: string | null;
  readonly license: string | null;
  readonly credit: string | null;
  readonly scenes: string[];
  describe(options?: Setup): Scene;
  odds(options?: Question): Odds;
  tune(options: TuningQuestion): Tuning;
  simulate(options?: Simulation): Report;
  /** With `extends`, the name of this ruleset, `variant` is a ruleset that holds the rules. */
  strategy(
    options?: Objective & { rules?: number; extends?: string },
  ): Report & { summary: string; variant?: string };
  analyse(options?: Objective): Report & { html: string };
  analyze(options?: Objective): Report & { html: string };
  start(options?: Start): Game;
  expression(text: string, options?: Setup): Expression;
  notes(options?: Setup): Diagnostic[];
  warnings(): Diagnostic[];
  goal(options?: { scene?: string; goal?: string[] }): string[];
  merged(options?: { origins?: boolean }): string;
  changes(other: Ruleset): { path: string; before: string | null; after: string | null }[];
  export(to: string, options?: Export): Converted;
}

export interface Game {
  readonly scene: string;
  /** The players' seats, and then "gm". */
  readonly seats: string[];
  readonly to_move: string | null;
  readonly outcome: string | null;
  readonly bots: Record<string, string>;
  readonly ruleset: Ruleset;
  readonly turn: number;
  readonly places: string[];
  readonly asked_seats: string[];
  readonly roll_request: RollRequest | null;
  describe(seat?: Seat): Scene;
  view(seat?: Seat, options?: { legal_moves?: boolean }): View;
  event_numbers(seat: Seat, since?: number): number[];
  undone(seat: Seat, since?: number): [start: number, end: number][];
  events(seat?: Seat, since?: number): GameEvent[];
  /** Gives the move written in full. With a seat, it is refused out of turn. */
  move(text: string, seat?: Seat): string;
  hint(seat?: Seat, options?: Work & { goal?: string[] }): Hint[];
  why(seat?: Seat, detail?: boolean): string[];
  undo(): void;
  set(name: string, value: Value): void;
  go(place: string): void;
  /** The text of a save file. It holds every secret. */
  save(): string;
  /** A text for each change to the game. Store one save, and then these. */
  records(since?: number): string[];
  replay(record: string): void;
  add_row(roster: string, name: string, cells: Record<string, Value>): void;
  remove_row(roster: string, name: string): void;
  note(text: string, seat?: string, options?: { private?: boolean }): void;
  roll(expression: string, seat?: string, options?: { private?: boolean }): RollEvent;
  submit_roll(options?: { faces?: Value[]; total?: number; seat?: string }): void;
  hands_anything_to(following: Game): boolean;
  set_bot(seat: string, kind: string | null): void;
  run_bots(): void;
  use_dice(dice: DiceCallback | "ask" | null, seat?: string): void;
}

export function load(source: Source): Promise<Ruleset>;
export function restore(save: string): Promise<Game>;
export function validate(
  source: Source,
  options?: { deep?: boolean; examples?: boolean; budget?: number },
): Promise<Diagnostic[]>;
export function roll(expression: string, options?: Dice): Promise<Roll>;
export function odds(expression: string, options?: Work): Promise<Spread>;
export function catalogue(): Promise<
  { name: string; folder: string; title: string; about: string | null }[]
>;
export function rolls(
  expression: string,
  times: number,
  options?: { seed?: number },
): Promise<Value[]>;
export function import_tables(
  file: { name: string; text: string },
  options?: { format?: string; tables?: string[] },
): Promise<Converted>;
export function list_tables(
  file: { name: string; text: string },
  options?: { format?: string },
): Promise<[name: string, title: string, rowCount: number][]>;
/** The URL or path of a copy of this package's `runtime` folder, or its files' bytes by name. */
export type Runtime = string | URL | Record<string, Uint8Array>;
export function useRuntime(runtime: Runtime): void;
