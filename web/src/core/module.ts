/** The core, compiled once for all the workers. */

import { fromBase64 } from "./packing.ts";

/** It is checked as it is unpacked, which is much of the wait for the first answer. */
async function compile(): Promise<WebAssembly.Module> {
  const packed = fromBase64(document.getElementById("core")?.textContent ?? "");
  const bytes = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  const headers = { "content-type": "application/wasm" };
  return WebAssembly.compileStreaming(new Response(bytes, { headers }));
}

export const core = compile();
