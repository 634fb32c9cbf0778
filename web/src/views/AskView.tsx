import type { VNode } from "preact";
import { Console } from "./Console.tsx";
import { FileClaims, FileExpects, FileQuestions } from "./FileQuestions.tsx";

export function AskView(): VNode {
  return (
    <div class="ask">
      <Console />
      <div class="stack">
        <FileQuestions />
        <FileClaims />
        <FileExpects />
      </div>
    </div>
  );
}
