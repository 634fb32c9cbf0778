/** The core, compiled once for all the workers, while the page's thread draws. */

import Unpacker from "./unpacker.ts?worker&inline";

export const core = new Promise<WebAssembly.Module>((resolve, reject) => {
  const unpacker = new Unpacker();
  unpacker.onmessage = ({ data }: MessageEvent<WebAssembly.Module>) => {
    resolve(data);
    unpacker.terminate();
  };
  unpacker.onerror = (event) => reject(new Error(event.message));
  unpacker.postMessage(document.getElementById("core")?.textContent);
});
