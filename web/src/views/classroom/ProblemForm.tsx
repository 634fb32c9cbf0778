import type { ComponentChildren, VNode } from "preact";
import { useId } from "preact/hooks";
import { type ExamQuestion, OPERATIONS, PICKS, SITUATIONS } from "../../core/classroom.ts";
import { type Form, form, grows, type Step } from "../../state/problem.ts";
import { texts } from "../../texts/texts.ts";
import { Icon } from "../Icon.tsx";
import { TextField } from "../TextField.tsx";

const MOST_STEPS = 8;
const FIRST_QUESTION = 19;

type NumberKey = "otherHeap" | "target" | "bound" | "least" | "most";

function change(part: Partial<Form>): void {
  form.value = { ...form.value, ...part };
}

function amended<T>(items: T[], place: number, part: Partial<T>): T[] {
  return items.map((item, other) => (other === place ? { ...item, ...part } : item));
}

function Group({ title, children }: { title: string; children: ComponentChildren }): VNode {
  return (
    <fieldset class="stack tight">
      <legend>{title}</legend>
      {children}
    </fieldset>
  );
}

function NumberField({ name, label }: { name: NumberKey; label: string }): VNode {
  const id = useId();
  return (
    <span class="field">
      <label for={id}>{label}</label>
      <TextField
        id={id}
        inputMode="numeric"
        value={form.value[name]}
        onEnter={(text) => change({ [name]: text })}
        fits
      />
    </span>
  );
}

interface CheckProps {
  label: string;
  isChecked: boolean;
  onChange: (isChecked: boolean) => void;
}

function Check({ label, isChecked, onChange }: CheckProps): VNode {
  return (
    <label class="field">
      <input
        type="checkbox"
        checked={isChecked}
        onChange={(event) => onChange(event.currentTarget.checked)}
      />
      {label}
    </label>
  );
}

interface ChoiceProps<T extends string> {
  label: string;
  options: readonly T[];
  names: Record<T, string>;
  value: T;
  onChange: (value: T) => void;
}

function Choice<T extends string>({
  label,
  options,
  names,
  value,
  onChange,
}: ChoiceProps<T>): VNode {
  return (
    <select
      aria-label={label}
      value={value}
      onChange={(event) => onChange(event.currentTarget.value as T)}
    >
      {options.map((option) => (
        <option key={option} value={option}>
          {names[option]}
        </option>
      ))}
    </select>
  );
}

function StepRow({ step, place }: { step: Step; place: number }): VNode {
  const t = texts.value.classroom;
  const { steps } = form.value;
  const put = (part: Partial<Step>): void => change({ steps: amended(steps, place, part) });
  return (
    <div class="row unbroken">
      <Choice
        label={t.moveNumber(place + 1)}
        options={OPERATIONS}
        names={t.operations}
        value={step.operation}
        onChange={(operation) => put({ operation })}
      />
      <TextField
        aria-label={t.amount(place + 1)}
        inputMode="numeric"
        value={step.by}
        onEnter={(by) => put({ by })}
        fits
      />
      {steps.length > 1 && (
        <button
          type="button"
          class="quiet"
          aria-label={t.removeMove(place + 1)}
          onClick={() => change({ steps: steps.filter((_, other) => other !== place) })}
        >
          <Icon name="close" />
        </button>
      )}
    </div>
  );
}

function QuestionRow({ question, place }: { question: ExamQuestion; place: number }): VNode {
  const t = texts.value.classroom;
  const number = FIRST_QUESTION + place;
  const put = (part: Partial<ExamQuestion>): void =>
    change({ questions: amended(form.value.questions, place, part) });
  return (
    <div class="question-row">
      <b>{number}.</b>
      <Choice
        label={t.situation(number)}
        options={SITUATIONS}
        names={t.situations}
        value={question.situation}
        onChange={(situation) => put({ situation })}
      />
      <Choice
        label={t.pick(number)}
        options={PICKS}
        names={t.picks}
        value={question.pick}
        onChange={(pick) => put({ pick })}
      />
    </div>
  );
}

/** One more move of the first one's kind, by more than any so far. */
function addStep(): void {
  const { steps } = form.value;
  const operation = steps[0]?.operation ?? "add";
  const by = String(Math.max(1, ...steps.map((step) => Number(step.by) || 0)) + 1);
  change({ steps: [...steps, { operation, by }] });
}

/** Of two heaps the exam asks about a poor move, since its usual first question may have no answer. */
function setTwoHeaps(hasTwoHeaps: boolean): void {
  const { questions } = form.value;
  change({ hasTwoHeaps });
  if (hasTwoHeaps && questions[0]?.situation === "secondInOne") {
    change({ questions: amended(questions, 0, { situation: "poorMove" }) });
  }
}

export function ProblemForm(): VNode {
  const t = texts.value.classroom;
  const { hasTwoHeaps, steps, questions } = form.value;
  const isGrowing = steps.every((step) => grows(step.operation));
  return (
    <div class="problem-form stack">
      <Group title={t.heaps}>
        <div class="row apart">
          <Check label={t.twoHeaps} isChecked={hasTwoHeaps} onChange={setTwoHeaps} />
          {hasTwoHeaps && <NumberField name="otherHeap" label={t.inFirstHeap} />}
        </div>
      </Group>
      <Group title={t.moves}>
        {steps.map((step, place) => (
          <StepRow key={place} step={step} place={place} />
        ))}
        <div class="row">
          <button type="button" disabled={steps.length >= MOST_STEPS} onClick={addStep}>
            <Icon name="plus" />
            {t.addMove}
          </button>
        </div>
        <Check
          label={t.noRepeats}
          isChecked={form.value.forbidsRepeats}
          onChange={(forbidsRepeats) => change({ forbidsRepeats })}
        />
      </Group>
      <Group title={t.end}>
        <NumberField name="target" label={isGrowing ? t.atLeast : t.atMost} />
        {isGrowing && <NumberField name="bound" label={t.bound} />}
      </Group>
      <Group title={t.range}>
        <div class="row">
          <NumberField name="least" label={t.leastS} />
          <NumberField name="most" label={t.mostS} />
        </div>
        <p class="note">{t.rangeNote}</p>
      </Group>
      <Group title={t.questions}>
        {questions.map((question, place) => (
          <QuestionRow key={place} question={question} place={place} />
        ))}
      </Group>
    </div>
  );
}
