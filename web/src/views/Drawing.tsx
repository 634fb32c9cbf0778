import type { VNode } from "preact";

/** A small picture. Only the core's markup may be given, which is escaped by construction. */
export function Drawing({ svg }: { svg: string | undefined }): VNode {
  return (
    <span class="drawing" aria-hidden="true" dangerouslySetInnerHTML={{ __html: svg ?? "" }} />
  );
}
