/** A game as the text after a link's `#`. docs/page.md describes the form. */

import { fromBase64Url, pack, TooLarge, toBase64Url, unpack } from "../core/packing.ts";
import type { Game } from "../core/protocol.ts";

const VERSION = 1;
const MOST_BYTES = 4 << 20;
/** No play is longer. */
const MOST_LINES = 10_000;
const LONGEST_NAME = 100;

export type LinkFault = "damaged" | "tooLarge" | "newer";

export class BadLink extends Error {
  readonly fault: LinkFault;

  constructor(fault: LinkFault) {
    super(fault);
    this.fault = fault;
  }
}

export type Link = { bundled: string } | { game: Game };

/** A name that is safe to show and to save under, and ends in `.game`. */
export function fileName(given: string): string {
  const base = given.replace(/^.*[/\\]/s, "").replace(/(\.game)?(\.txt)?$/i, "");
  const safe = base.replace(/[\p{C}<>:"|?*]/gu, "").slice(0, LONGEST_NAME);
  return `${safe.trim() || "game"}.game`;
}

function isLines(value: unknown): value is string[] {
  if (!Array.isArray(value) || value.length > MOST_LINES) return false;
  return value.every((line) => typeof line === "string");
}

/** The form in which a game is both shared and stored. */
export function flatten({ file, settings, moves }: Game): object {
  return { name: file.name, rules: file.rules, settings, moves };
}

export function gameOf(flat: unknown): Game | null {
  const { name, rules, settings, moves } = Object(flat) as Record<string, unknown>;
  if (typeof name !== "string" || typeof rules !== "string") return null;
  if (!isLines(settings) || !isLines(moves)) return null;
  return { file: { name: fileName(name), rules: rules.replace(/\r\n?/g, "\n") }, settings, moves };
}

export async function writeLink(game: Game): Promise<string> {
  const bytes = new TextEncoder().encode(JSON.stringify(flatten(game)));
  if (bytes.length > MOST_BYTES) throw new BadLink("tooLarge");
  return `v${VERSION}=${toBase64Url(await pack(bytes))}`;
}

export async function readLink(fragment: string): Promise<Link> {
  try {
    const [, key = "", value = ""] = /^(\w+)=(.*)$/s.exec(decodeURIComponent(fragment)) ?? [];
    if (key === "game") return { bundled: value };
    if (/^v\d+$/.test(key) && Number(key.slice(1)) > VERSION) throw new BadLink("newer");
    if (key !== `v${VERSION}`) throw new BadLink("damaged");
    const bytes = await unpack(fromBase64Url(value), MOST_BYTES);
    const game = gameOf(JSON.parse(new TextDecoder().decode(bytes)));
    if (!game) throw new BadLink("damaged");
    return { game };
  } catch (error) {
    if (error instanceof BadLink) throw error;
    throw new BadLink(error instanceof TooLarge ? "tooLarge" : "damaged");
  }
}
