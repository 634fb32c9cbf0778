/** A class's key and answers. They hold pupils' names, so they are never stored or put in a link. */

import { signal } from "@preact/signals";

export const keyCells = signal("");
export const answerCells = signal("");
