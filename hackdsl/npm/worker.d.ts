import type * as hackdsl from "./index.js";

export { HackdslError } from "./index.js";

type EngineObject = hackdsl.Ruleset | hackdsl.Game | hackdsl.Expression;
type Result<T> = Promise<T extends EngineObject ? Remote<T> : T>;
type Parameter<T> = T extends EngineObject
  ? Remote<T>
  : T extends object
    ? "after" extends keyof T
      ? Omit<T, "after"> & { after?: Remote<hackdsl.Game> }
      : T
    : T;

/** `T` in a worker: every field and method gives a promise. */
export type Remote<T> = {
  readonly [Name in keyof T]: T[Name] extends (...args: infer Args) => infer Value
    ? (...args: { [Index in keyof Args]: Parameter<Args[Index]> }) => Result<Awaited<Value>>
    : Result<T[Name]>;
};

export function startWorker(
  runtime?: hackdsl.Runtime,
): Promise<Remote<Omit<typeof hackdsl, "useRuntime" | "HackdslError">> & { terminate(): void }>;
