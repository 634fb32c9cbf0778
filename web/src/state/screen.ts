/** What is on the screen, apart from the game. */

import { signal } from "@preact/signals";
import type { Said } from "../core/protocol.ts";
import type { Texts } from "../texts/en.ts";

export const TABS = ["play", "write", "ask", "map", "strategy", "class"] as const;
export type Tab = (typeof TABS)[number];

/** The parts of the Class tab, in the order of a teacher's work. */
export const STAGES = ["problem", "table", "tree", "variants", "marks"] as const;
export type Stage = (typeof STAGES)[number];

/** Words that follow a change of the language. */
export type Wording = (texts: Texts) => string;

export interface Notice {
  isError?: boolean;
  words?: Wording;
  said?: Said[];
}

export interface Question {
  title: Wording;
  body: Wording;
  yes: Wording;
  answer: (isYes: boolean) => void;
}

export const tab = signal<Tab>("play");
export const stage = signal<Stage>("problem");
export const hasGallery = signal(false);
/** On a narrow screen, the gallery takes the place of the game. */
export const isBrowsing = signal(false);
export const isSharing = signal(false);
export const notice = signal<Notice | null>(null);
export const question = signal<Question | null>(null);
/** A line of the rules for the editor to go to. */
export const soughtLine = signal<number | null>(null);

export function confirm(asked: Omit<Question, "answer">): Promise<boolean> {
  question.value?.answer(false);
  return new Promise((resolve) => {
    const answer = (isYes: boolean): void => {
      question.value = null;
      resolve(isYes);
    };
    question.value = { ...asked, answer };
  });
}

export function showLine(line: number): void {
  soughtLine.value = line;
  tab.value = "write";
}
