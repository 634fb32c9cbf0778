const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const { test } = require("node:test");
const oniguruma = require("vscode-oniguruma");
const textmate = require("vscode-textmate");

const root = path.join(__dirname, "../../..");
const read = (file) => fs.readFileSync(path.join(root, file), "utf8");

const loaded = new textmate.Registry({
  onigLib: oniguruma
    .loadWASM(fs.readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm")))
    .then(() => oniguruma),
  loadGrammar: async () => require("../zug.tmLanguage.json"),
}).loadGrammar("source.zug");

/** The tokens of a source, each with its innermost scope, and how many rules are open at its end. */
async function tokenise(source) {
  const grammar = await loaded;
  const tokens = [];
  let stack = textmate.INITIAL;
  for (const line of source.split(/\r?\n/)) {
    const result = grammar.tokenizeLine(line, stack);
    stack = result.ruleStack;
    for (const { startIndex, endIndex, scopes } of result.tokens) {
      tokens.push({ text: line.slice(startIndex, endIndex), scope: scopes.at(-1).replace(/\.zug$/, "") });
    }
  }
  return { tokens, open: stack.depth - 1 };
}

/** Checks, for each scope, all the tokens that have it. They are written with spaces between. */
async function check(source, expected) {
  const { tokens, open } = await tokenise(source);
  const having = (scope) => tokens.filter((token) => token.scope === scope).map((token) => token.text);
  const found = Object.keys(expected).map((scope) => [scope, having(scope).join(" ")]);
  assert.deepEqual(Object.fromEntries(found), expected, source);
  assert.equal(open, 0, source);
}

/** The words in one of the parser's constant lists. */
function declarationWords() {
  const table = read("src/syntax/keywords.rs").split("static ")[1];
  return [...table.matchAll(/row\("(\w+)/g)].map((row) => row[1]);
}

function words(file, constant) {
  const list = read(file).match(new RegExp(`const ${constant}: [^=]*=([^;]*);`))[1];
  return list.match(/\w+/g);
}

const DECLARATION = "keyword.other.declaration";
const CONTROL = "keyword.control";
const RESULT = "keyword.other.result";
const FUNCTION = "entity.name.function";
const NAME = "variable.other";
const TEXT = "string.quoted.double";
const ESCAPE = "constant.character.escape";
const COMMENT = "comment.line.number-sign";

test("the parser's declaration words count only where a declaration starts", async () => {
  for (const word of declarationWords()) {
    await check(`${word}\n  ${word}; ${word}`, { [DECLARATION]: `${word} ${word} ${word}` });
    for (const use of ["ask @", "ask 1 + # more\n\n@", "ask a and\n  @", "ask [\n@\n]", "setup {\n@ = 1; @ = 2\n}"]) {
      await check(use.replaceAll("@", word), { [DECLARATION]: use.split(" ")[0] });
    }
  }
});

test("the parser's reserved words count everywhere", async () => {
  for (const word of words("src/syntax/token.rs", "RESERVED")) {
    const { tokens } = await tokenise(`ask (a ${word} (b))`);
    assert.match(tokens.find((token) => token.text === word).scope, /^(keyword|constant\.language)/);
  }
});

test("a keyword inside a name of any script is no keyword", async () => {
  const names = "кучаif ifкуча inй éor or\u0301 not₁ as_ true2 кучаin";
  await check(`ask ${names}\nstateкуча`, { [NAME]: `${names} stateкуча`, [DECLARATION]: "ask" });
});

test("declared names", async () => {
  await check(
    "state куча: int = 3\nparam предел = 9\nconst k = предел\nplayers Петя, Ваня\nenum Цвет {\nend, синий }",
    {
      "variable.other.state": "куча",
      "variable.other.constant": "предел k",
      "variable.other.enummember": "Петя Ваня end синий",
      "entity.name.type": "Цвет",
    },
  );
  await check("move взять(н in 1..3, m in xs) { let было = н }\nfn f(x: int) = x\nstrategy копия: true", {
    [FUNCTION]: "взять f копия",
    "variable.parameter": "н m x",
    "variable.other.local": "было",
  });
  await check("claim пятёрки for s=0..: loss\nquery быстро() = win", { [FUNCTION]: "пятёрки быстро" });
});

test("any called name is a function", () =>
  check("setup { запись.append(сумма(len(xs), max)) }", { [FUNCTION]: "append сумма len", [NAME]: "запись xs max" }));

test("type words count only in a type", async () => {
  await check("state list: array[player, n] of grid[3, 3] of Фигура? = cell", {
    "storage.type": "array player of grid of",
    "entity.name.type": "Фигура",
    [NAME]: "n cell",
  });
  await check("fn f(c: cell, n: 0..most) { let s:\nset of 1..3 = []; return set }\nexpect n=1: letter", {
    "storage.type": "cell set of",
    [NAME]: "most set n letter",
  });
});

test("statement words count only where they start a statement", async () => {
  await check("move m {\nrequire (a == b)\nif a { again } else { gain -1; break }\ncontinue # on\nreturn [a]\n}", {
    [CONTROL]: "require if again else gain break continue return",
  });
  await check("move m { gain += again; gain[1] = 2; gain.pop(1); again = gain\nx =\nagain }", { [CONTROL]: "" });
});

test("result words count only in an end's result", async () => {
  await check("end when wins > 1: mover wins # so\nend when a\n  and b: Петя loses\nend when draw:\n  draw", {
    [RESULT]: "wins loses draw",
  });
  await check("end when stuck: mover scores scores[mover]\nexpect n=1: draw", { [RESULT]: "scores" });
});

test("numbers and operators", () =>
  check("setup { a //= 1_000 ** b2 % 2; c = 1..3 != 4x }", {
    "constant.numeric": "1_000 2 1 3",
    "keyword.operator": "//= ** % = .. !=",
    "invalid.illegal": "4x",
  }));

test("comments, texts and letters", async () => {
  await check(String.raw`ask "#\"\\" == ['#', '\'', 'я'] # "if`, {
    [COMMENT]: '# "if',
    [ESCAPE]: String.raw`\" \\ \'`,
    "string.quoted.single": "' # ' ' ' ' я '",
  });
});

test("only labels and shown texts have holes", async () => {
  await check('show "{{{куча + 1}}} if"\nmove m as "-{len(xs)}" { a = 1 }', {
    [NAME]: "куча xs a",
    [FUNCTION]: "m len",
    [ESCAPE]: "{{ }}",
    "constant.numeric": "1 1",
  });
  await check('game "{a}"', { [TEXT]: '" {a} "' });
});

test("an unclosed text, hole or letter ends with its line", () =>
  check(`game "a\nshow "{a\nshow "{f(a}"\nask 'a\nmove m as "\nstate s`, {
    [DECLARATION]: "game show show ask move state",
  }));

test("every bundled game ends outside any text, bracket or declaration", async () => {
  const entries = fs.readdirSync(path.join(root, "games"), { recursive: true });
  const files = entries
    .map((entry) => path.join("games", entry))
    .filter((file) => fs.statSync(path.join(root, file)).isFile());
  assert.ok(files.length > 0);
  for (const file of files) {
    const { tokens, open } = await tokenise(read(file));
    assert.equal(open, 0, file);
    assert.ok(
      tokens.some((token) => token.scope === DECLARATION),
      file,
    );
    assert.deepEqual(
      tokens.filter((token) => token.scope.startsWith("invalid")),
      [],
      file,
    );
  }
});
