import { useLayoutEffect, useMemo } from "preact/hooks";
import { lanes } from "../core/ask.ts";
import { Job } from "../core/job.ts";
import type { Ask, Result } from "../core/protocol.ts";
import { lang } from "../state/preferences.ts";
import { timeToPause } from "../state/work.ts";

/** A job that lives as long as its view. It makes the call anew when an input or the language changes. */
export function useCall<A extends Ask>(what: A | null, inputs: unknown[]): Job<Result<A>> {
  const job = useJob<Result<A>>(inputs);
  useLayoutEffect(() => {
    if (!what) return;
    job.start(async (run) => {
      await run.wait(timeToPause());
      return run.ask(what);
    });
  }, [lang.value, ...inputs]);
  return job;
}

/** A job that ends with its view, or when an input changes. */
export function useJob<T>(inputs: unknown[]): Job<T> {
  const job = useMemo(() => new Job<T>(lanes.sheets), []);
  useLayoutEffect(() => () => job.clear(), inputs);
  return job;
}
