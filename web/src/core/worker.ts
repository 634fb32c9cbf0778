/** Runs the core, off the page's thread. */

import init, { answer, decode, type InitOutput } from "../../generated/core.js";
import type { FromWorker, Request, ToWorker } from "./protocol.ts";

/** What a game's file chooses may be megabytes long, and laying that out would stall the page. */
const CLIPPED_KEYS = new Set([
  "title",
  "about",
  "caption",
  "label",
  "leads_to",
  "text",
  "hint",
  "notes",
  "players",
  "turn",
  "standing",
  "sentence",
  "words",
  "explanation",
  "question",
  "message",
  "form",
]);
const LONGEST_TEXT = 2000;

let started: Promise<InitOutput> | undefined;
let lastWords: string | undefined;

function tell(message: FromWorker): void {
  postMessage(message);
}

Object.assign(globalThis, {
  zugHost: {
    progress: (positions: number): void => tell({ type: "progress", positions }),
    fault: (message: string): void => {
      lastWords = message;
    },
  },
});

/** Half of a surrogate pair is no text to Rust. */
function wellFormed(_: string, value: unknown): unknown {
  if (typeof value !== "string") return value;
  return value.replace(/\p{Surrogate}/gu, "\uFFFD");
}

function clip(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(clip);
  const isLong = typeof value === "string" && value.length > LONGEST_TEXT;
  return isLong ? `${value.slice(0, LONGEST_TEXT)}…` : value;
}

function clipped(key: string, value: unknown): unknown {
  return CLIPPED_KEYS.has(key) ? clip(value) : value;
}

function run(request: Request): string {
  const { ask, lang } = request;
  if (ask.kind === "decode") return decode(ask.name, ask.bytes, lang);
  return answer(JSON.stringify(request, wellFormed));
}

async function hear(message: ToWorker): Promise<void> {
  if ("core" in message) {
    started = init({ module_or_path: message.core });
    return;
  }
  try {
    const core = await started;
    const answer = JSON.parse(run(message.request), clipped);
    tell({ type: "answer", answer, bytesHeld: core?.memory.buffer.byteLength ?? 0 });
  } catch (error) {
    tell({ type: "crash", cause: lastWords ?? String(error) });
  }
}

addEventListener("message", (event: MessageEvent<ToWorker>) => void hear(event.data));
