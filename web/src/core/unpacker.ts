/** A worker that is given the core as the page holds it, and gives it back compiled. */

import { fromBase64 } from "./packing.ts";

addEventListener("message", ({ data }: MessageEvent<string>) => {
  const bytes = new Blob([fromBase64(data)]).stream().pipeThrough(new DecompressionStream("gzip"));
  const headers = { "content-type": "application/wasm" };
  WebAssembly.compileStreaming(new Response(bytes, { headers })).then(
    (module) => postMessage(module),
    reportError,
  );
});
