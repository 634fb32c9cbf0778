import { type Signal, useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useId, useMemo } from "preact/hooks";
import { ask, failureOf, lanes } from "../../core/ask.ts";
import type { Marks } from "../../core/classroom.ts";
import type { Said } from "../../core/protocol.ts";
import { answerCells, keyCells } from "../../state/handout.ts";
import { MOST_FILE_BYTES } from "../../state/opening.ts";
import { file, settings } from "../../state/work.ts";
import { texts } from "../../texts/texts.ts";
import { JobState } from "../JobState.tsx";
import { Messages } from "../Messages.tsx";
import { OpenButton } from "../OpenButton.tsx";
import { CopyTable, DownloadButton, markupOf, parse } from "../Sheet.tsx";
import { useCall } from "../use-job.ts";

const MOST_PROBLEMS = 200;

interface CellsProps {
  label: string;
  note: string;
  cells: Signal<string>;
}

function CellsField({ label, note, cells }: CellsProps): VNode {
  const t = texts.value.classroom;
  const id = useId();
  const said = useSignal<Said[]>([]);
  const open = async (chosen: File): Promise<void> => {
    try {
      const bytes = new Uint8Array(await chosen.slice(0, MOST_FILE_BYTES).arrayBuffer());
      const read = await ask(lanes.editor, { kind: "decode", name: chosen.name, bytes });
      cells.value = read.rules;
      said.value = read.warning ? [read.warning] : [];
    } catch (error) {
      said.value = failureOf(error).messages.map((it) => ({ ...it, hint: t.pasteInstead }));
    }
  };
  return (
    <div class="stack tight">
      <label for={id}>
        <b>{label}</b>
      </label>
      <textarea
        id={id}
        rows={7}
        wrap="off"
        spellcheck={false}
        autocomplete="off"
        value={cells.value}
        onInput={(event) => (cells.value = event.currentTarget.value)}
      />
      <p class="note">{note}</p>
      <div class="row">
        <OpenButton onChoose={open} />
      </div>
      <Messages said={said.value} />
    </div>
  );
}

function Marked({ marks }: { marks: Marks }): VNode {
  const page = useMemo(() => parse(marks.html), [marks]);
  return (
    <>
      <section
        class="sheet"
        aria-label={texts.value.classroom.marks}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, by keyboard too.
        tabIndex={0}
        dangerouslySetInnerHTML={{ __html: markupOf(page, "table.marks") }}
      />
      <div class="row">
        <DownloadButton ending="-marks.csv" content={marks.csv} />
        <DownloadButton ending="-marks.html" content={marks.html} />
        <CopyTable page={page} selector="table.marks" />
      </div>
    </>
  );
}

export function MarksView(): VNode {
  const t = texts.value.classroom;
  const game = file.value && { file: file.value, settings: settings.value, moves: [] };
  const key = { name: t.keyName, text: keyCells.value };
  const answers = { name: t.answersName, text: answerCells.value };
  const isReady = game && key.text.trim() && answers.text.trim();
  const inputs = [file.value, settings.value, key.text, answers.text];
  const job = useCall(isReady ? { kind: "marks", game, key, answers } : null, inputs);
  const marks = job.value.value;
  return (
    <>
      <div class="halves">
        <CellsField label={t.key} note={t.keyNote} cells={keyCells} />
        <CellsField label={t.pupilsAnswers} note={t.answersNote} cells={answerCells} />
      </div>
      <p class="note">{t.namesStay}</p>
      <JobState job={job} verb="mark" extra={["key.csv", "answers.csv"]} />
      {marks && marks.problems.length > 0 && (
        <div class="trouble error" role="alert">
          <Messages said={marks.problems} most={MOST_PROBLEMS} />
        </div>
      )}
      {marks?.html && <Marked marks={marks} />}
    </>
  );
}
