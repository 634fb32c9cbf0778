import type { VNode } from "preact";
import type { Control } from "../core/protocol.ts";
import { texts } from "../texts/texts.ts";
import { type Axis, usualAxis } from "./axes.ts";
import { RangeFields } from "./RangeFields.tsx";

interface Props {
  axes: Axis[];
  offered: Control[];
  onChange: (axes: Axis[]) => void;
}

function OneAxis({ axes, offered, onChange, place }: Props & { place: 0 | 1 }): VNode {
  const t = texts.value;
  const axis = axes[place];
  const put = (next: Axis | undefined): void => {
    const both = place === 0 ? [next, axes[1]] : [axes[0], next];
    onChange(both.filter((each) => each !== undefined));
  };
  const choose = (name: string): void => {
    const control = offered.find((each) => each.name === name);
    put(control && usualAxis(control, "side"));
  };
  const title = [axes.length > 1 ? t.mapRows : t.mapOver, t.mapColumns][place];
  return (
    <fieldset class="row" aria-label={title}>
      <label class="field">
        {title}
        <select value={axis?.name ?? ""} onChange={(event) => choose(event.currentTarget.value)}>
          {place === 1 && <option value="">{t.noAxis}</option>}
          {offered.map(({ name }) => (
            <option key={name} disabled={name === axes[1 - place]?.name}>
              {name}
            </option>
          ))}
        </select>
      </label>
      {axis && <RangeFields id={String(place)} axis={axis} onChange={put} />}
    </fieldset>
  );
}

/** The one or two settings that a table goes over. */
export function AxisFields(props: Props): VNode {
  return (
    <>
      <OneAxis {...props} place={0} />
      {props.offered.length > 1 && <OneAxis {...props} place={1} />}
    </>
  );
}
