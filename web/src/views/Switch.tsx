import type { Signal } from "@preact/signals";
import type { VNode } from "preact";

interface Props<T extends string> {
  label: string;
  options: readonly T[];
  names: Record<T, string>;
  chosen: Signal<T>;
}

/** A row of buttons of which one is pressed. */
export function Switch<T extends string>({ label, options, names, chosen }: Props<T>): VNode {
  return (
    <fieldset class="switch" aria-label={label}>
      {options.map((option) => (
        <button
          type="button"
          key={option}
          aria-pressed={chosen.value === option}
          onClick={() => (chosen.value = option)}
        >
          {names[option]}
        </button>
      ))}
    </fieldset>
  );
}
