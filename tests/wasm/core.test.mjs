// The core with no operating system. `tests/wasm/run` builds the module and runs this.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { Zug } from "./zug.mjs";

const COUNTDOWN = "state s: int = 3\nmove take when s > 0 { s -= 1 }\n";
const ENDLESS = "state s: int = 0\nmove up(n in 1..2) { s += n }\nend when s < 0: draw\n";
const OUT_OF_TIME = { status: "stopped", message: /time limit/ };
const OUT_OF_MEMORY = { status: "stopped", message: /memory limit/ };

const rules = (name) => readFileSync(new URL(`../../games/${name}.game`, import.meta.url), "utf8");
const lines = (count, line) => Array.from({ length: count }, (_, n) => `${line(n + 1)}\n`).join("");

test("games have their published values", () => {
  const zug = new Zug();
  const ticTacToe = zug.load(rules("boards/tic-tac-toe"));
  assert.equal(ticTacToe.ask("draw and positions == 5478 and classes == 765"), "true");
  // The theorems of Bouton and of Wythoff.
  assert.equal(zug.load(rules("heaps/nim")).ask("always(grundy == xor(heaps))"), "true");
  const wythoff = zug.load(rules("heaps/wythoff")).set("a=50 b=50");
  assert.equal(wythoff.ask("always(loss == is_golden_pair())"), "true");
  // Tromp's table of boards, and OEIS A212693.
  const connectFour = zug.load(rules("boards/connect-four"));
  assert.equal(connectFour.set("cols=4 rows=4").ask("draw and positions == 161029"), "true");
});

test("a game with cycles is solved", () => {
  assert.equal(new Zug().load(rules("boards/mu-torere")).ask("draw"), "true");
});

test("keys may be wider than an address", () => {
  const zug = new Zug();
  for (let bits = 20; bits <= 34; bits++) {
    // Two counters at the ends of the key. Each game lasts as long as their sum.
    const unit = 2 ** (bits - 9);
    zug.load(`state s: int = ${255 * unit + 200}
      move low when s % ${unit} > 0 { s -= 1 }
      move high when s >= ${unit} { s -= ${unit} }`);
    assert.equal(zug.ask("plies"), "455", `${bits} bits`);
  }
});

test("a mistake is reported", () => {
  const mistake = { status: "failed", message: /game:3:\d+: .*stones/ };
  assert.throws(() => new Zug().load(`${COUNTDOWN}move m { stones = 0 }`), mistake);
});

test("the time limit holds, and the next job runs", () => {
  const slow = [
    [rules("boards/connect-four"), "plies", "perft(3)", "343"],
    [ENDLESS, "win", "len(moves)", "2"],
    [COUNTDOWN, "count(n > 0 for n in 1..10**15)", "plies", "3"],
    [COUNTDOWN, "sum(reversed(1..10**6 + n % 2)[1] for n in 1..10**9)", "plies", "3"],
  ];
  for (const [game, query, next, answer] of slow) {
    const zug = new Zug().load(game).limit({ milliseconds: 300 });
    const began = performance.now();
    // The processor's time, so that a busy machine can't fail the test.
    const usedBefore = process.cpuUsage();
    assert.throws(() => zug.ask(query), OUT_OF_TIME, query);
    assert.ok(performance.now() - began >= 300, query);
    assert.ok(process.cpuUsage(usedBefore).user < 3e6, query);
    assert.equal(zug.limit({}).ask(next), answer);
  }
});

test("the job ends as soon as it reads a late clock", () => {
  let readings = 0;
  const zug = new Zug(() => readings++).load(COUNTDOWN).limit({ milliseconds: 1000 });
  readings = 0;
  assert.throws(() => zug.ask("count(n > 0 for n in 1..10**15)"), OUT_OF_TIME);
  assert.ok(readings >= 1000 && readings < 1020, `${readings} readings`);
});

test("with no clock, only a time limit fails", () => {
  const zug = new Zug(null).load(ENDLESS);
  assert.equal(zug.ask("perft(10)"), "1024");
  zug.limit({ milliseconds: 100 });
  assert.throws(() => zug.ask("win"), { status: "failed", message: /set_clock/ });
});

test("the memory limit holds, and what is freed is free again", () => {
  const mebibytes = 8;
  const large = [
    [rules("boards/connect-four"), "positions"],
    [ENDLESS, "plies"],
    [ENDLESS, "grundy"],
    [COUNTDOWN, "sorted(1..2_000_000)"],
  ];
  const zug = new Zug();
  const before = zug.mebibytes;
  for (const [game, query] of [...large, ...large]) {
    zug.load(game).limit({ mebibytes });
    assert.throws(() => zug.ask(query), OUT_OF_MEMORY, query);
    // Tables leave holes as they grow, which the module can't give back.
    assert.ok(zug.mebibytes - before <= 2 * mebibytes, `${zug.mebibytes - before} MiB: ${query}`);
  }

  const connectFour = zug.load(rules("boards/connect-four")).limit({ mebibytes });
  assert.throws(() => connectFour.ask("positions"), OUT_OF_MEMORY);
  assert.equal(connectFour.set("cols=4 rows=4").ask("draw"), "true");

  const countdown = zug.load(COUNTDOWN).set("s=1000000000").limit({ mebibytes });
  assert.throws(() => countdown.ask("plies"), OUT_OF_MEMORY);
  assert.equal(countdown.set("s=20001").ask("plies"), "20001");
});

test("nesting goes 200 deep", () => {
  const wrapped = (open, core, close, n) => open.repeat(n) + core + close.repeat(n);
  const shapes = [
    (n) => `fn f() = ${wrapped("(", "1", ")", n)}`,
    (n) => `fn f() = ${wrapped("abs(", "s - 2", ")", n)}`,
    (n) => `fn f() = ${wrapped("1 ** ", "s", "", n)}`,
    (n) => `fn f() = 1\nsetup { ${wrapped("if true { ", "s = 1", " }", n - 1)} }`,
    (n) => `fn f() = 1\nstate t: ${wrapped("array[1] of ", "int", "", n)} = 0`,
    (n) => `fn f0() = 1\n${lines(n - 2, (i) => `fn f${i}() = f${i - 1}()`)}fn f() = f${n - 2}()`,
  ];
  const zug = new Zug();
  const ask = (text) => zug.load(COUNTDOWN + text).ask("win and f() == 1");
  for (const shape of shapes) {
    assert.equal(ask(shape(200)), "true", shape(3));
    assert.throws(() => ask(shape(201)), { status: "failed", message: /200 deep/ }, shape(3));
  }
  assert.throws(() => ask(shapes[0](100_000)), { status: "failed", message: /200 deep/ });
});

test("long chains are no nesting", () => {
  const chains = [
    `const c = ${"1 + ".repeat(9999)}0`,
    `const c0 = 0\n${lines(9999, (i) => `const c${i} = c${i - 1} + 1`)}const c = c9999`,
    `const c = 9999\nsetup { ${"if s < 0 { s = 0 } else ".repeat(10_000)} { s = 1 } }`,
  ];
  for (const chain of chains) {
    assert.equal(new Zug().load(COUNTDOWN + chain).ask("win and c == 9999"), "true");
  }
});
