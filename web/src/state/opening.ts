/** The ways in which another game comes to hand. None loses the person's own. */

import { effect } from "@preact/signals";
import { ask, failureOf, lanes } from "../core/ask.ts";
import type { Entry, Game, RulesFile } from "../core/protocol.ts";
import { lessons } from "../texts/lessons.ts";
import { texts } from "../texts/texts.ts";
import { entries } from "./catalogue.ts";
import { BadLink, fileName, readLink } from "./link.ts";
import { linkOfPage, ownLink } from "./saved-page.ts";
import { confirm, isBrowsing, notice, type Tab, tab } from "./screen.ts";
import { drafts, isAtRisk, lastWork, workOfThisTab } from "./shelf.ts";
import { draft, file, game, isEdited, newDraftKey, take, type Work } from "./work.ts";

const FIRST_GAME = "chomp";
/** A byte more than the core takes, so that it can say that a file is too large. */
export const MOST_FILE_BYTES = (4 << 20) + 1;
const MOST_PAGE_BYTES = 16 << 20;

/** The game as the address has it. */
let linked: Game | null = null;

function atStart(rules: RulesFile): Game {
  return { file: rules, settings: [], moves: [] };
}

export function workOfEntry({ name, rules }: Entry): Work {
  return { game: atStart({ name: fileName(name), rules }) };
}

/** Says whether the person agreed. */
export async function open(next: Work, view?: Tab): Promise<boolean> {
  const name = file.value?.name ?? "";
  if (isEdited.value) {
    const isLost = isAtRisk.value || draft.value === undefined;
    const agrees = await confirm({
      title: (t) => t.leaveTitle(next.game.file.name),
      body: (t) => (isLost ? t.leaveAndLose(name) : t.leaveAndKeep(name)),
      yes: (t) => t.open,
    });
    if (!agrees) return false;
  }
  take(next);
  notice.value = null;
  isBrowsing.value = false;
  if (view) tab.value = view;
  scrollTo(0, 0);
  return true;
}

export function openLesson(number: number): void {
  const lesson = lessons[number];
  if (lesson) void open({ game: atStart(lesson.file), lesson: number }, "write");
}

export function openNew(): void {
  const rules = texts.value.newRules;
  void open({ game: atStart({ name: fileName(texts.value.newName), rules }) }, "write");
}

export async function openFile(chosen: File): Promise<void> {
  if (/\.html?$/i.test(chosen.name)) {
    const link = linkOfPage(await chosen.slice(0, MOST_PAGE_BYTES).text());
    if (link) await openLink(link, newDraftKey());
    else notice.value = { isError: true, words: (t) => t.noSavedGame(chosen.name) };
    return;
  }
  try {
    const bytes = new Uint8Array(await chosen.slice(0, MOST_FILE_BYTES).arrayBuffer());
    const { rules, warning } = await ask(lanes.editor, {
      kind: "decode",
      name: chosen.name,
      bytes,
    });
    const next = { game: atStart({ name: fileName(chosen.name), rules }), draft: newDraftKey() };
    if ((await open(next)) && warning) notice.value = { said: [warning] };
  } catch (error) {
    notice.value = { isError: true, said: failureOf(error).messages };
  }
}

async function openLink(fragment: string, draft?: string): Promise<boolean> {
  try {
    const link = await readLink(fragment);
    if ("game" in link) return await open({ game: link.game, draft }, "play");
    const name = fileName(link.bundled).normalize().toLowerCase();
    const entry = entries.value.find((each) => fileName(each.name) === name);
    if (entry) return await open(workOfEntry(entry), "play");
    notice.value = { isError: true, words: (t) => t.noSuchGame(link.bundled.slice(0, 60)) };
  } catch (error) {
    if (!(error instanceof BadLink)) throw error;
    notice.value = { isError: true, words: (t) => t.badLink[error.fault] };
  }
  return false;
}

function dropFragment(): void {
  linked = null;
  if (location.hash) history.replaceState(null, "", location.href.replace(/#.*/s, ""));
}

async function followAddress(): Promise<boolean> {
  const fragment = location.hash.slice(1);
  linked = null;
  const isOpened = fragment !== "" && (await openLink(fragment));
  if (isOpened) linked = game.value;
  else dropFragment();
  return isOpened;
}

async function resume(): Promise<void> {
  const own = workOfThisTab();
  if (own) return take(own);
  // A fault in the address is told all the same.
  const told = notice.value;
  if (ownLink && (await openLink(ownLink))) {
    notice.value = told;
    return;
  }
  const entry = entries.value.find((each) => each.name === FIRST_GAME);
  const first = lastWork() ?? (entry && workOfEntry(entry));
  if (first) take(first);
}

export async function openFirst(): Promise<void> {
  const earlier = lastWork();
  if (!(await followAddress())) await resume();
  const isShelved = drafts.value.some((each) => each.draft === earlier?.draft);
  if (earlier?.isEdited && isShelved && earlier.draft !== draft.value) {
    notice.value ??= { words: (t) => t.keptAside(earlier.game.file.name) };
  }
  addEventListener("hashchange", () => void followAddress());
  // Once the game has moved on, a reload must not go back to the link.
  effect(() => {
    if (game.value !== linked && linked) dropFragment();
  });
}
