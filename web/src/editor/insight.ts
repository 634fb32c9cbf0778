/** Underlines, completion and hover: the core's answers, in the editor's terms. */

import {
  acceptCompletion,
  autocompletion,
  type CompletionContext,
  type CompletionResult,
  completionStatus,
  selectedCompletionIndex,
  setSelectedCompletion,
} from "@codemirror/autocomplete";
import { type Diagnostic, linter, lintGutter } from "@codemirror/lint";
import { type Extension, StateEffect, StateField } from "@codemirror/state";
import { type EditorView, hoverTooltip, keymap, showTooltip, type Tooltip } from "@codemirror/view";
import { h, render, type VNode } from "preact";
import { ask, lanes } from "../core/ask.ts";
import { lang } from "../state/preferences.ts";
import { Prose } from "../views/Prose.tsx";
import { cursorAt, fileOf, rangeOf } from "./places.ts";

const PAUSE_MS = 300;
const MOST_UNDERLINED = 500;
const NAME = /[\p{L}_][\p{L}\p{M}\d_]*/u;

function element(...children: VNode<never>[] | VNode[]): HTMLElement {
  const holder = document.createElement("div");
  holder.className = "insight";
  render(children, holder);
  return holder;
}

function prose(text: string): VNode {
  return h("p", null, h(Prose, { text })) as VNode;
}

async function remarks({ state: { doc } }: EditorView): Promise<Diagnostic[]> {
  // The answer above the editor tells of a crash.
  const found = await ask(lanes.editor, { kind: "remarks", file: fileOf(doc) }).catch(() => []);
  return found.slice(0, MOST_UNDERLINED).map(({ stretch, severity, message }) => ({
    ...rangeOf(doc, stretch),
    severity,
    message,
    renderMessage: () => element(...message.split("\n").map(prose)),
  }));
}

async function completions(context: CompletionContext): Promise<CompletionResult | null> {
  const begun = context.matchBefore(new RegExp(`${NAME.source}$`, "u"));
  if (!begun && !context.explicit) return null;
  const { doc } = context.state;
  const what = {
    kind: "completions",
    file: fileOf(doc),
    cursor: cursorAt(doc, context.pos),
  } as const;
  const offers = await ask(lanes.editor, what).catch(() => []);
  return {
    from: begun?.from ?? context.pos,
    validFor: new RegExp(`^${NAME.source}$`, "u"),
    options: offers.map(({ word, kind, form, description }) => ({
      label: word,
      type: kind,
      info: form ? () => element(prose(`\`${form}\``), prose(description ?? "")) : undefined,
    })),
  };
}

async function hover({ state: { doc } }: EditorView, offset: number): Promise<Tooltip | null> {
  const what = { kind: "hover", file: fileOf(doc), cursor: cursorAt(doc, offset) } as const;
  const found = await ask(lanes.editor, what).catch(() => null);
  if (!found) return null;
  const { from, to } = rangeOf(doc, found.stretch);
  const passages = found.passages.map(({ kind, text }) =>
    kind === "code" ? (h("pre", null, text) as VNode) : prose(text),
  );
  return { pos: from, end: to, above: true, create: () => ({ dom: element(...passages) }) };
}

const explain = StateEffect.define<Tooltip | null>();

/** What a key has asked for stays until the cursor moves. */
const explanation = StateField.define<Tooltip | null>({
  create: () => null,
  update: (shown, change) => {
    if (change.docChanged || change.selection) return null;
    return change.effects.find((effect) => effect.is(explain))?.value ?? shown;
  },
  provide: (field) => showTooltip.from(field),
});

function explainAtCursor(view: EditorView): boolean {
  const { doc, selection } = view.state;
  void hover(view, selection.main.head).then((tooltip) => {
    if (view.state.doc === doc) view.dispatch({ effects: explain.of(tooltip) });
  });
  return true;
}

/** No offer is chosen at first, so that Enter still ends a line. */
function takeOffer(view: EditorView): boolean {
  if (completionStatus(view.state) !== "active") return false;
  view.dispatch({ effects: setSelectedCompletion(selectedCompletionIndex(view.state) ?? 0) });
  return acceptCompletion(view);
}

export function insight(): Extension {
  let spoken = lang.peek();
  const hasLanguageChanged = (): boolean => {
    const isChanged = spoken !== lang.peek();
    spoken = lang.peek();
    return isChanged;
  };
  return [
    linter(remarks, { delay: PAUSE_MS, needsRefresh: hasLanguageChanged }),
    lintGutter(),
    autocompletion({ override: [completions], icons: false, selectOnOpen: false }),
    explanation,
    hoverTooltip(hover, { hideOnChange: true }),
    keymap.of([
      { key: "F1", run: explainAtCursor },
      { key: "Tab", run: takeOffer },
    ]),
  ];
}
