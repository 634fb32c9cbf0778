import type { VNode } from "preact";
import type { Said } from "../core/protocol.ts";
import { showLine } from "../state/screen.ts";
import { texts } from "../texts/texts.ts";
import { Prose } from "./Prose.tsx";

/** The editor underlines them all. */
const MOST_SHOWN = 5;

export function Messages({ said, most = MOST_SHOWN }: { said: Said[]; most?: number }): VNode {
  const t = texts.value;
  const items = said.slice(0, most).map(({ text, notes, hint, line }, index) => (
    <div class="message" key={index}>
      <p>
        {line !== null && (
          <button type="button" class="link" onClick={() => showLine(line)}>
            {t.line(line)}
          </button>
        )}{" "}
        <Prose text={text} />
      </p>
      {notes.map((note) => (
        <p class="note" key={note}>
          <Prose text={note} />
        </p>
      ))}
      {hint && (
        <p class="note">
          <b>{t.hint}:</b> <Prose text={hint} />
        </p>
      )}
    </div>
  ));
  return <>{items}</>;
}
