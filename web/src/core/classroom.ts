/** The part of the protocol that serves the Class tab. */

import type { Call, Game, Said, ValueMap } from "./protocol.ts";

export const OPERATIONS = ["add", "multiply", "subtract", "divideDown", "divideUp"] as const;
export type Operation = (typeof OPERATIONS)[number];

export const SITUATIONS = [
  "poorMove",
  "firstInOne",
  "secondInOne",
  "firstInTwo",
  "secondInTwo",
  "firstInThree",
] as const;
export type Situation = (typeof SITUATIONS)[number];

export const PICKS = ["least", "greatest", "twoLeast", "ends", "all", "count"] as const;
export type Pick = (typeof PICKS)[number];

export interface ExamQuestion {
  situation: Situation;
  pick: Pick;
}

export interface ExamProblem {
  other_heap: number | null;
  steps: { operation: Operation; by: number }[];
  forbids_repeats: boolean;
  target: number;
  bound: number | null;
  least: number | null;
  most: number | null;
  questions: ExamQuestion[];
}

export interface Sources {
  rules: string;
  python: string;
}

export interface Variants {
  html: string;
  csv: string;
  key: { settings: string; answers: string[] }[];
}

export interface Cells {
  name: string;
  text: string;
}

export interface Marks {
  html: string;
  csv: string;
  problems: Said[];
}

export interface Heap {
  name: string;
  start: string;
  from: string;
  to: string;
}

export interface Reasons {
  position: string;
  sentence: string | null;
  lines: string[];
  targets: string[];
}

/** Fork 0 is the start, and move `n` of a tree leads to fork `n + 1`. */
export interface TypedMove {
  from: number;
  typed: string;
}

export interface Fork {
  label: string;
  position: string;
  mover: string | null;
  is_own: boolean;
  is_repeat: boolean;
  shortcoming: { kind: "spoils" | "unanswered" | "missed"; words: string } | null;
}

export interface JudgedTree {
  player: string;
  forks: Fork[];
}

export interface ClassroomCalls {
  problem: Call<{ problem: ExamProblem }, Sources>;
  wording: Call<{ game: Game }, string[]>;
  variants: Call<{ game: Game; sweep: string; count: number; seed: number }, Variants>;
  marks: Call<{ game: Game; key: Cells; answers: Cells }, Marks>;
  heaps: Call<{ game: Game }, Heap[]>;
  examMap: Call<{ game: Game; axes: string }, ValueMap>;
  reasons: Call<{ game: Game; axes: string[] }, Reasons>;
  judgeTree: Call<{ game: Game; moves: readonly TypedMove[] }, JudgedTree>;
  tree: Call<{ game: Game; depth: number | null }, string>;
}
