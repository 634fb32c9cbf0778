/** The tutorial as lessons. Their rules are read from its page, so that the two can't differ. */

import tutorial from "../../../docs/tutorial.md?raw";
import type { Lang, RulesFile } from "../core/protocol.ts";

export interface LessonText {
  title: string;
  /** Code stands in backticks. */
  paragraphs: string[];
}

export interface Lesson extends Record<Lang, LessonText> {
  file: RulesFile;
  /** Lines for the console, to be tried at a tap. */
  lines: string[];
}

function fromTutorial(name: string): RulesFile {
  const [, after = ""] = tutorial.replaceAll("\r\n", "\n").split(`\`\`\`game ${name}\n`);
  return { name, rules: after.split("```")[0] ?? "" };
}

export const lessons: Lesson[] = [
  {
    file: fromTutorial("stones.game"),
    lines: [":solve"],
    en: {
      title: "Write the rules",
      paragraphs: [
        "There are 21 stones, and a turn takes one to four. `state` is what a position consists of. `move` stands for four moves here, each legal when its condition holds. Turns alternate by themselves, and a player with no legal move loses.",
        "Change `21` to `20`, and watch the answer. Then allow only `1..3`.",
      ],
    },
    ru: {
      title: "Запишите правила",
      paragraphs: [
        "В куче 21 камень, за ход берут от одного до четырёх. `state` описывает позицию. Строка `move` задаёт сразу четыре хода; каждый разрешён, когда выполнено условие после `when`. Игроки ходят по очереди, и тот, кто не может сделать ход, проигрывает.",
        "Замените `21` на `20` и посмотрите на ответ. Затем разрешите брать только `1..3`.",
      ],
    },
  },
  {
    file: fromTutorial("stones.game"),
    lines: [":ask stones=0..30 --where loss"],
    en: {
      title: "Find the pattern",
      paragraphs: [
        "`stones=0..30` asks about each of those starts, and `loss` is true where the player to move loses. Try the line below, or look at the Map.",
        "Which starts are lost if a turn takes `[1, 3, 4]` stones in place of `1..4`?",
      ],
    },
    ru: {
      title: "Найдите закономерность",
      paragraphs: [
        "`stones=0..30` перебирает все эти исходные позиции, а `loss` истинно в проигрышных. Нажмите на строку ниже или откройте раздел «Карта».",
        "Какие позиции станут проигрышными, если вместо `1..4` разрешить брать `[1, 3, 4]`?",
      ],
    },
  },
  {
    file: fromTutorial("plans.game"),
    lines: [":prove fives", ":prove stones=7 even", ":check"],
    en: {
      title: "Verify a strategy",
      paragraphs: [
        "A `strategy` is a condition to make true with each of your moves. `:prove` tries every move that follows it against every reply, and shows the shortest play that breaks a wrong one. An `expect` is a test, which `:check` runs.",
        "Allow only `1..3` stones, and mend `fives` so that the test holds again.",
      ],
    },
    ru: {
      title: "Проверьте стратегию",
      paragraphs: [
        "`strategy` — это условие, которого вы добиваетесь каждым своим ходом. `:prove` проверяет стратегию против всех ответов противника, а для неверной показывает кратчайший контрпример. Строка `expect` — это проверка, её выполняет `:check`.",
        "Разрешите брать только `1..3` и исправьте `fives` так, чтобы проверка снова проходила.",
      ],
    },
  },
  {
    file: fromTutorial("heaps.game"),
    lines: [":prove"],
    en: {
      title: "Show the whole strategy",
      paragraphs: [
        "A move adds a stone to one of two heaps or triples a heap. `end` says that whoever brings the total to 16 or more wins, and `show` says how to write a position.",
        "No neat rule helps here, but zug finds the strategy itself: one move for the winner, and every move for the loser. See it under Strategy, and then try the target `20`.",
      ],
    },
    ru: {
      title: "Постройте дерево стратегии",
      paragraphs: [
        "За ход можно добавить камень в одну из двух куч или утроить её. Строка `end` говорит, что выигрывает тот, после чьего хода камней стало 16 или больше, а `show` — как записывать позицию.",
        "Простого правила здесь нет, но zug строит стратегию сам: один ход победителя на каждый ход противника. Откройте раздел «Стратегия», а затем замените `16` на `20`.",
      ],
    },
  },
  {
    file: fromTutorial("table.game"),
    lines: [":prove reflect", ":prove side=4..7 opposite"],
    en: {
      title: "A strategy on a board",
      paragraphs: [
        "Players lay square coins on a table, and whoever can't lay one loses. A `param` is a constant that can be set from outside: it has become a control above.",
        "The idea is to copy the opponent. Why does `reflect` fail? On which tables does `opposite` work?",
      ],
    },
    ru: {
      title: "Стратегия на доске",
      paragraphs: [
        "Игроки кладут на стол квадратные монеты; кто не может положить монету, проигрывает. `param` — это постоянная, которую можно менять, не трогая правил: она появилась среди настроек.",
        "Идея в том, чтобы повторять ходы противника симметрично. Почему не работает `reflect`? Для каких столов подходит `opposite`?",
      ],
    },
  },
];
