import type { VNode } from "preact";

/** Words in which code stands in backticks. */
export function Prose({ text }: { text: string }): VNode {
  const pieces = text.split("`");
  return (
    <>{pieces.map((piece, index) => (index % 2 ? <code key={index}>{piece}</code> : piece))}</>
  );
}
