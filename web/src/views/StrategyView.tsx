import { signal } from "@preact/signals";
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { download, nameWith } from "../state/download.ts";
import { lastBoard } from "../state/play.ts";
import { gameSoFar } from "../state/work.ts";
import { texts } from "../texts/texts.ts";
import { Icon } from "./Icon.tsx";
import { JobState } from "./JobState.tsx";
import { CopyTable, markupOf, parse } from "./Sheet.tsx";
import { Switch } from "./Switch.tsx";
import { useCall, useJob } from "./use-job.ts";

/** The parts of the core's document that each form shows. */
const FORMS = {
  asTable: "table.strategy, table.strategy + p",
  asTree: "body > details, body > .leaf",
  asTargets: "h2, .target",
};
type Form = keyof typeof FORMS;

const form = signal<Form>("asTable");

function unfoldAll(isOpen: boolean): void {
  for (const branch of document.querySelectorAll<HTMLDetailsElement>(".sheet details")) {
    branch.open = isOpen;
  }
}

/** A link within the tree must not change the address, which holds the game. */
function followLink(event: MouseEvent): void {
  const id = (event.target as Element).closest("a")?.getAttribute("href")?.slice(1);
  const place = id && document.getElementById(id);
  if (id) event.preventDefault();
  if (!place) return;
  let branch = place.closest("details");
  for (; branch; branch = branch.parentElement?.closest("details") ?? null) branch.open = true;
  place.focus();
  place.scrollIntoView({ block: "center" });
}

function Shown({ page }: { page: Document }): VNode {
  const t = texts.value;
  const markup = useMemo(() => markupOf(page, FORMS[form.value]), [page, form.value]);
  return (
    <>
      <div class="claim" dangerouslySetInnerHTML={{ __html: markupOf(page, "body > div + p") }} />
      {/* biome-ignore lint/a11y/useKeyWithClickEvents: Enter on a link is a click too. */}
      <section
        class="sheet"
        aria-label={t[form.value]}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, by keyboard too.
        tabIndex={0}
        onClick={followLink}
        dangerouslySetInnerHTML={{ __html: markup }}
      />
    </>
  );
}

export function StrategyView(): VNode {
  const t = texts.value;
  const game = gameSoFar.value;
  const targets = form.value === "asTargets";
  const job = useCall(game && { kind: "strategy", game, targets }, [game, targets]);
  const saving = useJob<null>([game, targets]);
  const strategy = job.value.value;
  const page = useMemo(() => strategy?.html && parse(strategy.html), [strategy]);
  const save = (): void =>
    saving.start(async (run) => {
      const isWhole = strategy?.depth === null && strategy.html;
      const html = isWhole || (game && (await run.ask({ kind: "wholeStrategy", game, targets })));
      if (html) download(nameWith("-strategy.html"), html);
      return null;
    });
  return (
    <div class="panel stack">
      <div class="row apart">
        <Switch<Form>
          label={t.strategyForm}
          options={Object.keys(FORMS) as Form[]}
          names={t}
          chosen={form}
        />
        {strategy && (
          <div class="row">
            <button type="button" onClick={save}>
              <Icon name="download" />
              {t.download("HTML")}
            </button>
            {page && form.value === "asTable" && (
              <CopyTable page={page} selector="table.strategy" />
            )}
            {page && form.value === "asTree" && (
              <>
                <button type="button" onClick={() => unfoldAll(true)}>
                  {t.unfoldAll}
                </button>
                <button type="button" onClick={() => unfoldAll(false)}>
                  {t.foldAll}
                </button>
              </>
            )}
          </div>
        )}
      </div>
      <JobState job={job} verb="prove" />
      <JobState job={saving} verb="prove" />
      {strategy && !page && <p>{t.strategyTooLarge}</p>}
      {strategy?.depth && <p class="note">{t.strategyCut(strategy.depth)}</p>}
      {page && lastBoard.value?.has_points && <p class="note">{t.fromHere}</p>}
      {page && <Shown page={page} />}
    </div>
  );
}
