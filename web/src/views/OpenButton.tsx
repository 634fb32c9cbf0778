import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { openFile } from "../state/opening.ts";
import { texts } from "../texts/texts.ts";
import { Icon } from "./Icon.tsx";

export function OpenButton({
  onChoose = openFile,
}: {
  onChoose?: (chosen: File) => Promise<void>;
}): VNode {
  const input = useRef<HTMLInputElement>(null);
  const take = ({ currentTarget }: { currentTarget: HTMLInputElement }): void => {
    const chosen = currentTarget.files?.[0];
    if (chosen) void onChoose(chosen);
    // So that the same file can be chosen again.
    currentTarget.value = "";
  };
  // With `accept`, a phone greys out the files of a kind that it doesn't know.
  return (
    <>
      <button type="button" onClick={() => input.current?.click()}>
        <Icon name="folder" />
        {texts.value.openFile}
      </button>
      <input ref={input} type="file" hidden onChange={take} />
    </>
  );
}
