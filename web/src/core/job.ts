/** Work that a view shows: its latest result, its progress, and Stop. */

import { batch, signal } from "@preact/signals";
import { ask, failureOf, LONGER_SECONDS, USUAL_SECONDS } from "./ask.ts";
import type { Lane } from "./lane.ts";
import type { Ask, Failure, Result } from "./protocol.ts";

export type Phase = "idle" | "working" | "done" | "failed" | "stopped";

export interface Progress {
  positions: number;
  seconds: number;
}

/** What a job's work may do. Once the job is stopped or run anew, each of these throws. */
export interface Run<T> {
  /** The time that the job is to allow itself. */
  seconds: number;
  ask<A extends Ask>(what: A, seconds?: number): Promise<Result<A>>;
  /** Shows a result, and goes on working. */
  show(value: T): void;
  wait(milliseconds: number): Promise<void>;
}

export type Work<T> = (run: Run<T>) => Promise<T>;

export class Job<T> {
  readonly phase = signal<Phase>("idle");
  /** It is never of earlier work than the latest. */
  readonly value = signal<T | null>(null);
  readonly failure = signal<Failure | null>(null);
  readonly progress = signal<Progress | null>(null);
  readonly #lane: Lane;
  #control = new AbortController();
  #latest: { work: Work<T>; seconds: number } | null = null;

  constructor(lane: Lane) {
    this.#lane = lane;
  }

  start(work: Work<T>, seconds = USUAL_SECONDS): void {
    this.#reset("working");
    this.#latest = { work, seconds };
    void this.#see(work, seconds, this.#control.signal);
  }

  again(): void {
    if (this.#latest) this.start(this.#latest.work, this.#latest.seconds);
  }

  longer(): void {
    if (this.#latest) this.start(this.#latest.work, LONGER_SECONDS);
  }

  get mayTakeLonger(): boolean {
    return this.#latest !== null && this.#latest.seconds < LONGER_SECONDS;
  }

  /** What it has shown so far stays. */
  stop(): void {
    this.#control.abort();
    this.phase.value = "stopped";
  }

  clear(): void {
    this.#reset("idle");
  }

  #reset(phase: Phase): void {
    this.#control.abort();
    this.#control = new AbortController();
    batch(() => {
      this.phase.value = phase;
      this.value.value = null;
      this.failure.value = null;
      this.progress.value = null;
    });
  }

  async #see(work: Work<T>, seconds: number, signal: AbortSignal): Promise<void> {
    try {
      // Whoever started it shouldn't come to depend on the signals that the work reads.
      await Promise.resolve();
      const value = await work(this.#run(seconds, signal));
      signal.throwIfAborted();
      batch(() => {
        this.value.value = value;
        this.phase.value = "done";
      });
    } catch (error) {
      if (signal.aborted) return;
      batch(() => {
        this.failure.value = failureOf(error);
        this.phase.value = "failed";
      });
    }
  }

  #run(allowed: number, signal: AbortSignal): Run<T> {
    const began = performance.now();
    const onProgress = (positions: number): void => {
      if (signal.aborted) return;
      this.progress.value = { positions, seconds: (performance.now() - began) / 1000 };
    };
    return {
      seconds: allowed,
      ask: (what, seconds = allowed) => ask(this.#lane, what, { seconds, signal, onProgress }),
      show: (value) => {
        signal.throwIfAborted();
        this.value.value = value;
      },
      wait: async (milliseconds) => {
        if (milliseconds > 0) await new Promise((resolve) => setTimeout(resolve, milliseconds));
        signal.throwIfAborted();
      },
    };
  }
}
