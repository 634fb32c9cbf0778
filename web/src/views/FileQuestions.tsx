/** The file's own `ask`s, `claim`s and `expect`s, with their results. */

import type { VNode } from "preact";
import type { Job } from "../core/job.ts";
import type { Claim, Expects } from "../core/protocol.ts";
import { file, gameSoFar } from "../state/work.ts";
import { texts } from "../texts/texts.ts";
import { Caveat, Citation } from "./Caveat.tsx";
import { Drawing } from "./Drawing.tsx";
import { JobState, Trouble } from "./JobState.tsx";
import { Messages } from "./Messages.tsx";
import { Prose } from "./Prose.tsx";
import { useCall } from "./use-job.ts";

const MOST_LISTED = 300;

function Remark({ text }: { text: string }): VNode {
  return (
    <p class="note">
      <Prose text={text} />
    </p>
  );
}

export function FileQuestions(): VNode {
  const t = texts.value;
  const game = gameSoFar.value;
  const job = useCall(game && { kind: "questions", game }, [game]);
  const result = job.value.value;
  return (
    <section class="panel" aria-label={t.fileQuestions}>
      <h2>{t.fileQuestions}</h2>
      <dl class="questions">
        {result?.answers.slice(0, MOST_LISTED).map(({ question, answer, thermograph }) => (
          <div key={question}>
            <dt>{question}</dt>
            <dd>{answer}</dd>
            {thermograph && (
              <dd class="thermograph">
                <details>
                  <summary>{t.thermograph}</summary>
                  <Drawing svg={thermograph} />
                </details>
              </dd>
            )}
          </div>
        ))}
      </dl>
      {result?.answers.length === 0 && !result.limit && <Remark text={t.noQuestions} />}
      <Caveat text={result?.caveat} />
      <Citation text={result?.citation} />
      {result?.limit && <Trouble failure={result.limit} job={job} verb="ask" />}
      <JobState job={job} verb="ask" />
    </section>
  );
}

function ClaimRow({ claim, job }: { claim: Claim; job: Job<unknown> }): VNode {
  const t = texts.value;
  const { name, status, text, failure } = claim;
  const unproved = status === "unknown" ? ["draw", t.undecided] : ["loss", t.fails];
  const [look, word] = status === "answered" ? ["win", t.proved] : unproved;
  return (
    <li class={look}>
      <span class="badge">{word}</span> <code>{name}</code>
      {failure ? <Trouble failure={failure} job={job} verb="prove" /> : <pre>{text}</pre>}
    </li>
  );
}

export function FileClaims(): VNode {
  const t = texts.value;
  const game = gameSoFar.value;
  const job = useCall(game && { kind: "claims", game }, [game?.file, game?.settings.join()]);
  const claims = job.value.value;
  return (
    <section class="panel" aria-label={t.fileClaims}>
      <h2>{t.fileClaims}</h2>
      <ul class="claims">
        {claims?.slice(0, MOST_LISTED).map((claim) => (
          <ClaimRow key={claim.name} claim={claim} job={job} />
        ))}
      </ul>
      {claims?.length === 0 && <Remark text={t.noClaims} />}
      <JobState job={job} verb="prove" />
    </section>
  );
}

function ExpectRow({ tried, job }: { tried: Expects["tried"][number]; job: Job<unknown> }): VNode {
  const t = texts.value;
  const { text, failure } = tried;
  const failed = failure?.status === "unknown" ? ["draw", t.undecided] : ["loss", t.fails];
  const [look, word] = failure ? failed : ["win", t.holds];
  return (
    <li class={look}>
      <span class="badge">{word}</span> <code>{text}</code>
      {failure && <Trouble failure={failure} job={job} verb="check" />}
    </li>
  );
}

export function FileExpects(): VNode {
  const t = texts.value;
  const game = file.value && { file: file.value, settings: [], moves: [] };
  const job = useCall(game && { kind: "expects", game }, [file.value]);
  const result = job.value.value;
  const passed = result?.tried.filter((each) => !each.failure).length ?? 0;
  const listed = result?.tried.filter((each, index) => each.failure || index < MOST_LISTED);
  return (
    <section class="panel" aria-label={t.fileExpects}>
      <h2>
        {t.fileExpects}{" "}
        {result && result.count > 0 && (
          <span class="note">{t.expectsHold(passed, result.count)}</span>
        )}
      </h2>
      <ul class="expects">
        {listed?.slice(0, 2 * MOST_LISTED).map((tried) => (
          <ExpectRow key={tried.line} tried={tried} job={job} />
        ))}
      </ul>
      {result?.count === 0 && result.failures.length === 0 && <Remark text={t.noExpects} />}
      {result?.failures.slice(0, 5).map((failure, index) => (
        <Trouble key={index} failure={failure} job={job} verb="check" />
      ))}
      <Messages said={result?.warnings ?? []} />
      <JobState job={job} verb="check" />
    </section>
  );
}
