/** The person's own games, and the work that a reload comes back to. */

import { effect, signal } from "@preact/signals";
import { flatten, gameOf } from "./link.ts";
import { type Area, lastingKeys, onStored, read, write } from "./storage.ts";
import { draft, newDraftKey, type Seats, type Work, work } from "./work.ts";

const DRAFT = "draft.";
const LAST = "last";
/** Pages that are opened from disk share their storage. */
const THIS_TAB = `tab.${location.pathname}`;

export interface Draft extends Work {
  draft: string;
  /** When it was last stored, in milliseconds since 1970. */
  changed: number;
}

/** The newest first. */
export const drafts = signal(readDrafts());
/** Whether the browser has refused to keep the game in hand, which is the person's own. */
export const isAtRisk = signal(false);

function isSeats(value: unknown): value is Seats {
  const isSeat = (seat: unknown): boolean => seat === "person" || seat === "computer";
  return Array.isArray(value) && value.length === 2 && value.every(isSeat);
}

function workOf(stored: unknown): Work | null {
  const game = gameOf(stored);
  const { draft, lesson, seats, ply, isEdited } = Object(stored) as Record<string, unknown>;
  return (
    game && {
      game,
      draft: typeof draft === "string" ? draft : undefined,
      lesson: typeof lesson === "number" ? lesson : undefined,
      seats: isSeats(seats) ? seats : undefined,
      ply: typeof ply === "number" ? ply : undefined,
      isEdited: isEdited === true,
    }
  );
}

function readDraft(key: string): Draft | null {
  const stored = read("localStorage", DRAFT + key);
  const kept = workOf(stored);
  return kept && { ...kept, draft: key, changed: Number(Object(stored).changed) };
}

function readDrafts(): Draft[] {
  const keys = lastingKeys().filter((key) => key.startsWith(DRAFT));
  const all = keys.flatMap((key) => readDraft(key.slice(DRAFT.length)) ?? []);
  return all.sort((a, b) => b.changed - a.changed);
}

/** What is stored there is a draft's key, or else the work itself. */
function recall(area: Area, key: string): Work | null {
  const stored = read(area, key);
  return typeof stored === "string" ? readDraft(stored) : workOf(stored);
}

export function workOfThisTab(): Work | null {
  return recall("sessionStorage", THIS_TAB);
}

export function lastWork(): Work | null {
  return recall("localStorage", LAST);
}

export function removeDraft(key: string): void {
  write("localStorage", DRAFT + key, null);
  if (draft.value === key) draft.value = undefined;
  drafts.value = drafts.value.filter((each) => each.draft !== key);
}

function store(now: Work): void {
  const { game, ...rest } = now;
  const key = now.draft;
  const changed = Date.now();
  const flat = { ...flatten(game), ...rest, changed };
  const isShelved = key !== undefined && write("localStorage", DRAFT + key, flat);
  write("sessionStorage", THIS_TAB, isShelved ? key : flat);
  write("localStorage", LAST, isShelved ? key : flat);
  isAtRisk.value = key !== undefined && !isShelved;
  if (key !== undefined) {
    const others = drafts.peek().filter((each) => each.draft !== key);
    drafts.value = [{ ...now, draft: key, changed }, ...others];
  }
}

export function keepWork(): void {
  effect(() => {
    if (work.value) store(work.value);
  });
  onStored((key) => {
    if (!key.startsWith(DRAFT)) return;
    // Where two tabs have come to differ on one game, each keeps its own.
    const now = work.value;
    const isOurs = now?.draft !== undefined && key === DRAFT + now.draft;
    if (isOurs && readDraft(key.slice(DRAFT.length))?.game.file.rules !== now.game.file.rules) {
      draft.value = newDraftKey();
    }
    drafts.value = readDrafts();
  });
  addEventListener("beforeunload", (event) => {
    if (isAtRisk.value && work.value?.isEdited) event.preventDefault();
  });
}
