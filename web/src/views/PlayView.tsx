import { batch, useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Board, PicturedMove, Side } from "../core/protocol.ts";
import {
  boardJob,
  hasGuessed,
  isBoardStale,
  isComputerDue,
  isComputersTurn,
  lastBoard,
  redo,
  replyJob,
  solutionJob,
  undo,
} from "../state/play.ts";
import { showsHints } from "../state/preferences.ts";
import { moves, playOn, ply, type Seat, seats, seatsWith, setMoves } from "../state/work.ts";
import { texts } from "../texts/texts.ts";
import { History } from "./History.tsx";
import { Icon, type IconName } from "./Icon.tsx";
import { JobState } from "./JobState.tsx";
import { MoveButtons } from "./MoveButtons.tsx";
import { Table } from "./Table.tsx";
import { moveSpelt, movesMeant } from "./taps.ts";

function SeatChoice({ board, side }: { board: Board; side: Side }): VNode {
  const t = texts.value;
  const choose = (seat: Seat): void => {
    if (seats.value) seats.value = seatsWith(seats.value, side, seat);
  };
  return (
    <label class={`seat side-${side} ${board.turn && board.side === side ? "to-move" : ""}`}>
      <span>{board.players[side]}</span>
      <select
        value={seats.value?.[side]}
        onChange={(event) => choose(event.currentTarget.value as Seat)}
      >
        <option value="person">{t.person}</option>
        <option value="computer">{t.computer}</option>
      </select>
    </label>
  );
}

interface StepProps {
  icon: IconName;
  label: string;
  isPossible: boolean;
  onClick: () => void;
}

/** One that can't be used keeps the focus, which a disabled button would lose. */
function Step({ icon, label, isPossible, onClick }: StepProps): VNode {
  return (
    <button type="button" aria-disabled={!isPossible} onClick={() => isPossible && onClick()}>
      <Icon name={icon} />
      <span class="wide-only">{label}</span>
    </button>
  );
}

function Toolbar(): VNode {
  const t = texts.value;
  const played = moves.value.length;
  return (
    <div class="row centred">
      <Step icon="restart" label={t.restart} isPossible={played > 0} onClick={() => setMoves([])} />
      <Step icon="undo" label={t.undo} isPossible={ply.value > 0} onClick={undo} />
      <Step icon="redo" label={t.redo} isPossible={ply.value < played} onClick={redo} />
      <label class="field">
        <input
          type="checkbox"
          checked={showsHints.value}
          onChange={(event) => (showsHints.value = event.currentTarget.checked)}
        />
        {t.hints}
      </label>
    </div>
  );
}

function Turn({ board }: { board: Board }): VNode {
  const t = texts.value;
  const isPaused = isComputersTurn.value && !isComputerDue.value;
  return (
    <div class="turn">
      <p role="status">
        {board.turn && <b>{board.turn}.</b>} {board.standing.join(" ")}
      </p>
      {isPaused && (
        <button type="button" class="primary" onClick={() => playOn()}>
          {t.playOn}
        </button>
      )}
      <JobState job={replyJob} verb="play" label={t.thinking} />
    </div>
  );
}

export function PlayView(): VNode | null {
  const t = texts.value;
  const board = lastBoard.value;
  const taps = useSignal<string[]>([]);
  const previewed = useSignal<PicturedMove | null>(null);
  const choices = useRef<HTMLElement>(null);
  const forget = (): void =>
    batch(() => {
      taps.value = [];
      previewed.value = null;
    });
  useLayoutEffect(forget, [board]);
  if (!board) return null;

  const { picture } = board;
  const isCurrent = boardJob.value.value === board;
  const mayMove = isCurrent && !isComputersTurn.value;
  const judged = (showsHints.value && isCurrent && solutionJob.value.value?.moves) || [];
  const hints = new Map(judged.map((each) => [each.move, each]));
  for (const move of board.repeating.filter((each) => hints.has(each))) {
    const result =
      board.endless_side === null
        ? ({ outcome: "draw", badge: "=" } as const)
        : board.endless_side === board.side
          ? ({ outcome: "win", badge: "+" } as const)
          : ({ outcome: "loss", badge: "−" } as const);
    hints.set(move, { move, ...result, words: t.thirdTime });
  }
  const preview = (move: PicturedMove | null): void => {
    previewed.value = move;
  };
  const tap = (series: string[]): void => {
    const spelt = series.length > 0 && moveSpelt(picture.moves, series);
    if (spelt) playOn(spelt.move);
    else taps.value = series;
  };
  const press = (move: PicturedMove): void => {
    // The button is about to go, and the next Tab should find the next moves.
    choices.current?.focus({ preventScroll: true });
    playOn(move.move);
  };

  return (
    <div class={`play ${isBoardStale.value ? "stale" : ""}`} inert={isBoardStale.value}>
      <div class="stage panel">
        <div class="seats">
          <SeatChoice board={board} side={0} />
          <SeatChoice board={board} side={1} />
        </div>
        <Table
          picture={picture}
          moves={mayMove ? picture.moves : []}
          taps={taps.value}
          hints={hints}
          previewed={mayMove ? previewed.value : null}
          onTaps={tap}
          onPreview={preview}
        />
        <Turn board={board} />
        <Toolbar />
        {hasGuessed.value && <p class="note">{t.guessed}</p>}
      </div>
      <section class="choices" ref={choices} tabIndex={-1} aria-label={t.moves}>
        {picture.moves.length > 0 && (
          <div class="row spread">
            <h2>{taps.value.length > 0 ? t.chooseMove : t.moves}</h2>
            {taps.value.length > 0 && (
              <button type="button" class="link" onClick={forget}>
                {t.allMoves}
              </button>
            )}
          </div>
        )}
        <MoveButtons
          moves={movesMeant(picture.moves, taps.value)}
          hints={hints}
          isEnabled={mayMove}
          onMove={press}
          onPreview={preview}
        />
        {picture.unlisted > 0 && <p class="note">{t.unlisted(picture.unlisted)}</p>}
        {picture.is_countless && <p class="note">{t.countless}</p>}
        {hints.size > 0 && <p class="note">{t.hintKey}</p>}
      </section>
      <History board={board} />
    </div>
  );
}
