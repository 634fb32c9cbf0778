/** The settings that a map goes over. */

import type { Control } from "../core/protocol.ts";

export interface Axis {
  name: string;
  /** As typed. */
  from: string;
  to: string;
}

export const MOST_CELLS = 10_000;

/** How many values a map offers at first along a strip, and along a side. */
const USUAL_LENGTH = { strip: 40n, side: 16n };

export function candidates(controls: Control[]): Control[] {
  return controls.flatMap((it) => (it.input.kind === "int" ? it : it.items));
}

/** It takes in the value. A param goes no higher, since a game grows quickly with one. */
export function usualAxis(control: Control, shape: keyof typeof USUAL_LENGTH): Axis {
  const { name, input, is_param } = control;
  const value = BigInt(control.value);
  const length = USUAL_LENGTH[shape];
  let from = value > 2n * length ? value - length + 1n : 1n;
  let to = is_param || value > length ? value : length;
  if (value < from) from = value;
  if (input.kind === "int" && input.low !== null && from < input.low) from = BigInt(input.low);
  if (input.kind === "int" && input.high !== null && to > input.high) to = BigInt(input.high);
  return { name, from: String(from), to: String(to) };
}

/** Plain states come first: their starts share one table. Then params, and last a list's items. */
export function usualAxes(controls: Control[]): Axis[] {
  const ints = controls.filter((it) => it.input.kind === "int");
  const groups = [ints.filter((it) => !it.is_param), ints, candidates(controls)];
  const chosen = groups.find((group) => group.length > 0)?.slice(0, 2) ?? [];
  return chosen.map((control) => usualAxis(control, chosen.length > 1 ? "side" : "strip"));
}

/** `null` unless each range is two ints, the lower first. */
export function countCells(axes: Axis[]): bigint | null {
  let cells = 1n;
  for (const { from, to } of axes) {
    if (![from, to].every((end) => /^-?\d+$/.test(end)) || BigInt(from) > BigInt(to)) return null;
    cells *= BigInt(to) - BigInt(from) + 1n;
  }
  return cells;
}

export function asSettings(axes: Axis[]): string[] {
  return axes.map(({ name, from, to }) => `${name}=${from}..${to}`);
}
