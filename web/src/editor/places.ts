/** The core counts lines and columns, and the editor offsets. */

import type { Text } from "@codemirror/state";
import type { Cursor, RulesFile, Stretch } from "../core/protocol.ts";
import { file } from "../state/work.ts";

export function fileOf(doc: Text): RulesFile {
  return { name: file.peek()?.name ?? "", rules: doc.toString() };
}

export function cursorAt(doc: Text, offset: number): Cursor {
  const line = doc.lineAt(offset);
  return { line: line.number - 1, column: offset - line.from };
}

function offsetOf(doc: Text, cursor: Cursor): number {
  const line = doc.line(Math.min(cursor.line + 1, doc.lines));
  return Math.min(line.from + cursor.column, line.to);
}

export function rangeOf(doc: Text, { start, end }: Stretch): { from: number; to: number } {
  return { from: offsetOf(doc, start), to: offsetOf(doc, end) };
}
