/** The one editor. It outlives its view, so that a look at another tab keeps the undo history. */

import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { nextDiagnostic } from "@codemirror/lint";
import { Compartment, EditorState, type Extension } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { effect } from "@preact/signals";
import { ask, failureOf, lanes } from "../core/ask.ts";
import { saveRules } from "../state/download.ts";
import { isDark } from "../state/preferences.ts";
import { notice } from "../state/screen.ts";
import { edit, file, sitting } from "../state/work.ts";
import { texts } from "../texts/texts.ts";
import { colouring } from "./colouring.ts";
import { insight } from "./insight.ts";
import { fileOf } from "./places.ts";

const looks = new Compartment();
let view: EditorView | undefined;

function currentLooks(): Extension {
  return [
    EditorView.darkTheme.of(isDark.value),
    EditorView.contentAttributes.of({ "aria-label": texts.value.rules, tabindex: "0" }),
    EditorState.phrases.of(texts.value.editorPhrases),
  ];
}

function handled(action: () => unknown): () => boolean {
  return () => {
    action();
    return true;
  };
}

function freshState(): EditorState {
  return EditorState.create({
    doc: file.peek()?.rules ?? "",
    extensions: [
      lineNumbers(),
      highlightSpecialChars(),
      history(),
      closeBrackets(),
      colouring,
      insight(),
      looks.of(currentLooks()),
      EditorView.lineWrapping,
      EditorState.languageData.of(() => [{ commentTokens: { line: "#" } }]),
      keymap.of([
        { key: "Mod-s", run: handled(saveRules) },
        { key: "Shift-Alt-f", run: handled(formatRules) },
        { key: "F8", run: nextDiagnostic },
        ...closeBracketsKeymap,
        ...defaultKeymap,
        ...historyKeymap,
      ]),
      EditorView.updateListener.of((change) => {
        if (change.docChanged) edit(change.state.doc.toString());
      }),
    ],
  });
}

export function editor(): EditorView {
  if (view) return view;
  const made = new EditorView();
  sitting.subscribe(() => made.setState(freshState()));
  effect(() => made.dispatch({ effects: looks.reconfigure(currentLooks()) }));
  view = made;
  return made;
}

export function goToLine(number: number): void {
  const { doc } = editor().state;
  const anchor = doc.line(Math.min(number, doc.lines)).from;
  editor().dispatch({ selection: { anchor }, scrollIntoView: true });
  editor().focus();
}

export async function formatRules(): Promise<void> {
  const { doc, selection } = editor().state;
  try {
    const formatted = await ask(lanes.editor, { kind: "format", file: fileOf(doc) });
    notice.value = formatted === null ? { words: (t) => t.cannotFormat } : null;
    if (formatted === null || editor().state.doc !== doc || formatted === doc.toString()) return;
    editor().dispatch({
      changes: { from: 0, to: doc.length, insert: formatted },
      selection: { anchor: Math.min(selection.main.head, formatted.length) },
    });
  } catch (error) {
    notice.value = { isError: true, said: failureOf(error).messages };
  }
}
