/** The parts of a sum with their values. Each has the colour of its outline on the board. */

import type { VNode } from "preact";
import type { Sum } from "../core/protocol.ts";
import { texts } from "../texts/texts.ts";

export function Parts({ sum }: { sum: Sum }): VNode {
  const t = texts.value;
  return (
    <details class="parts">
      <summary>
        {t.sumOfParts} <code>{sum.parts.map(({ value }) => value).join(" + ")}</code>
        {" = "}
        <code>{sum.total}</code>
      </summary>
      <dl>
        {sum.parts.map(({ name, value, color }, index) => (
          <div key={index} style={{ borderColor: color ?? "transparent" }}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
      <p class="note">{t.valuesExplained}</p>
    </details>
  );
}
