/** The lines that were typed, and what came of them. */

import { batch, signal } from "@preact/signals";
import { lanes } from "../core/ask.ts";
import { Job } from "../core/job.ts";
import type { Game, Line } from "../core/protocol.ts";
import { download } from "./download.ts";
import { fileName } from "./link.ts";
import { open } from "./opening.ts";
import { tab } from "./screen.ts";
import { read, write } from "./storage.ts";
import { file, gameSoFar, setMoves, setStart } from "./work.ts";

const MOST_KEPT = 100;
const MOST_SHOWN = 30;
/** The room for a plot or a row of boards. */
const COLUMNS = 64;
const NARROW_COLUMNS = 36;
const NARROW_PIXELS = 600;

export interface Exchange {
  number: number;
  line: string;
  /** Missing while it runs, and if it was stopped. */
  result?: Line;
}

export const lineJob = new Job<Line>(lanes.console);
export const transcript = signal<Exchange[]>([]);
/** The oldest first. */
export const typedLines = signal(storedLines());

let lastNumber = 0;

// The answers were for the rules as they stood.
file.subscribe(() => {
  transcript.value = [];
  lineJob.clear();
});

function storedLines(): string[] {
  const stored = read("localStorage", "lines");
  return Array.isArray(stored) ? stored.filter((line) => typeof line === "string") : [];
}

function remember(line: string): void {
  const others = typedLines.value.filter((other) => other !== line);
  typedLines.value = [...others, line].slice(-MOST_KEPT);
  write("localStorage", "lines", typedLines.value);
}

function obey(result: Line, before: Game): void {
  const { loaded, settings, moves } = result;
  for (const { name, content } of result.files.splice(0)) {
    download(name, typeof content === "string" ? content : new Uint8Array(content));
  }
  if (result.wish) tab.value = result.wish === "edit" ? "write" : "play";
  if (loaded) {
    const renamed = { ...loaded, name: fileName(loaded.name) };
    void open({ game: { file: renamed, settings: settings ?? [], moves } });
    return;
  }
  // The game may have gone on while the line ran.
  if (before !== gameSoFar.value) return;
  batch(() => {
    if (settings) setStart(settings);
    if (settings || moves.join("\n") !== before.moves.join("\n")) setMoves(moves);
  });
}

export function enter(line: string): void {
  const game = gameSoFar.value;
  if (!game) return;
  const columns = innerWidth < NARROW_PIXELS ? NARROW_COLUMNS : COLUMNS;
  const exchange = { number: ++lastNumber, line };
  remember(line);
  transcript.value = [...transcript.value, exchange].slice(-MOST_SHOWN);
  lineJob.start(async (run) => {
    const result = await run.ask({ kind: "line", game, line, columns });
    transcript.value = transcript.value.map((each) =>
      each.number === exchange.number ? { ...each, result } : each,
    );
    obey(result, game);
    return result;
  });
}
