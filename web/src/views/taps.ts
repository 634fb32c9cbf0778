/** Matches taps against the series that the core gives for each move. */

import type { PicturedMove } from "../core/protocol.ts";

function waysAfter(move: PicturedMove, taps: readonly string[]): string[][] {
  return move.ways.filter((way) => taps.every((spot, index) => way[index] === spot));
}

/** The moves that the taps so far may still mean. */
export function movesMeant(moves: PicturedMove[], taps: readonly string[]): PicturedMove[] {
  return taps.length === 0 ? moves : moves.filter((move) => waysAfter(move, taps).length > 0);
}

/** The one move that the taps have spelt out in full, if they can mean no other. */
export function moveSpelt(moves: PicturedMove[], taps: readonly string[]): PicturedMove | null {
  const [only, another] = movesMeant(moves, taps);
  if (!only || another) return null;
  return waysAfter(only, taps).some((way) => way.length === taps.length) ? only : null;
}

/** The spots that may be tapped next, each with the moves that it leads on to. */
export function nextSpots(
  moves: PicturedMove[],
  taps: readonly string[],
): Map<string, PicturedMove[]> {
  const spots = new Map<string, PicturedMove[]>();
  for (const move of moves) {
    for (const way of waysAfter(move, taps)) {
      const spot = way[taps.length];
      if (spot === undefined) continue;
      const meant = spots.get(spot) ?? [];
      if (meant.at(-1) !== move) meant.push(move);
      spots.set(spot, meant);
    }
  }
  return spots;
}

/** A tap goes on with the series, or else begins another. A second on the same spot undoes it. */
export function afterTap(
  moves: PicturedMove[],
  taps: readonly string[],
  /** The spots under the finger, the innermost first. */
  touched: string[],
): string[] {
  const next = nextSpots(moves, taps);
  const onward = touched.find((spot) => next.has(spot));
  if (onward) return [...taps, onward];
  const first = nextSpots(moves, []);
  const anew = touched.find((spot) => first.has(spot));
  return anew && anew !== taps.at(-1) ? [anew] : [];
}
