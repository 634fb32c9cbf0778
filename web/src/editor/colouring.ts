/** Colours from the core's tokens. Until they come, the old ones move along with the text. */

import { type Extension, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, ViewPlugin } from "@codemirror/view";
import { ask, lanes } from "../core/ask.ts";

const repaint = StateEffect.define<DecorationSet>();

const colours = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (old, change) =>
    change.effects.find((effect) => effect.is(repaint))?.value ?? old.map(change.changes),
  provide: (field) => EditorView.decorations.from(field),
});

const painter = ViewPlugin.define((view) => {
  let isPainting = false;
  // One call is out at a time, and it is made again if the text has moved on.
  const paint = async (): Promise<void> => {
    if (isPainting) return;
    isPainting = true;
    const { doc } = view.state;
    const found = await ask(lanes.editor, { kind: "colours", rules: doc.toString() }).catch(
      () => [],
    );
    isPainting = false;
    if (view.state.doc !== doc) return paint();
    const marks = found.map(({ from, to, tint }) =>
      Decoration.mark({ class: `tint-${tint}` }).range(from, to),
    );
    view.dispatch({ effects: repaint.of(Decoration.set(marks)) });
  };
  void paint();
  return { update: (change) => change.docChanged && void paint() };
});

export const colouring: Extension = [colours, painter];
