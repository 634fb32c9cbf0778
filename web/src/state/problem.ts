/** The form for an exam problem. While the rules in hand are those that it made, they follow it. */

import { batch, computed, signal } from "@preact/signals";
import { ask, failureOf, lanes } from "../core/ask.ts";
import type { ExamProblem, ExamQuestion, Operation } from "../core/classroom.ts";
import { texts } from "../texts/texts.ts";
import { fileName } from "./link.ts";
import { open } from "./opening.ts";
import { notice, stage } from "./screen.ts";
import { read, write } from "./storage.ts";
import { edit, file } from "./work.ts";

export interface Step {
  operation: Operation;
  by: string;
}

/** The numbers are as typed. */
export interface Form {
  hasTwoHeaps: boolean;
  otherHeap: string;
  steps: Step[];
  forbidsRepeats: boolean;
  target: string;
  bound: string;
  least: string;
  most: string;
  questions: ExamQuestion[];
}

interface Made {
  form: Form;
  rules: string;
}

const FIRST_FORM: Form = {
  hasTwoHeaps: false,
  otherHeap: "7",
  steps: [
    { operation: "add", by: "1" },
    { operation: "multiply", by: "2" },
  ],
  forbidsRepeats: false,
  target: "49",
  bound: "",
  least: "",
  most: "",
  questions: [
    { situation: "secondInOne", pick: "least" },
    { situation: "firstInTwo", pick: "twoLeast" },
    { situation: "secondInTwo", pick: "least" },
  ],
};

/** The latest form that gave rules. */
const made = signal(read("localStorage", "problem") as Made | null);
export const form = signal<Form>({ ...FIRST_FORM, ...made.value?.form });
export const isFromForm = computed(() => made.value?.rules === file.value?.rules);

export function grows(operation: Operation): boolean {
  return operation === "add" || operation === "multiply";
}

/** `null` unless each field that is needed or filled in is a whole number. */
export function problemOf(form: Form): ExamProblem | null {
  let isReadable = true;
  const needed = (typed: string): number => {
    isReadable &&= /^\d{1,15}$/.test(typed);
    return Number(typed);
  };
  const optional = (typed: string): number | null => (typed ? needed(typed) : null);
  const problem = {
    other_heap: form.hasTwoHeaps ? needed(form.otherHeap) : null,
    steps: form.steps.map(({ operation, by }) => ({ operation, by: needed(by) })),
    forbids_repeats: form.forbidsRepeats,
    target: needed(form.target),
    bound: form.steps.every((step) => grows(step.operation)) ? optional(form.bound) : null,
    least: optional(form.least),
    most: optional(form.most),
    questions: form.questions,
  };
  return isReadable ? problem : null;
}

function remember(latest: Made): void {
  made.value = latest;
  write("localStorage", "problem", latest);
}

/** Makes them the rules in hand. */
export function adopt(latest: Made): void {
  if (!isFromForm.value || latest.rules === file.value?.rules) return;
  batch(() => {
    remember(latest);
    edit(latest.rules);
  });
}

export async function openForm(): Promise<void> {
  const latest = { ...FIRST_FORM, ...made.value?.form };
  const problem = problemOf(latest);
  if (!problem) return;
  try {
    const { rules } = await ask(lanes.editor, { kind: "problem", problem });
    const name = fileName(texts.value.classroom.fileName);
    if (!(await open({ game: { file: { name, rules }, settings: [], moves: [] } }, "class")))
      return;
    remember({ form: latest, rules });
    form.value = latest;
    stage.value = "problem";
  } catch (error) {
    notice.value = { isError: true, said: failureOf(error).messages };
  }
}
