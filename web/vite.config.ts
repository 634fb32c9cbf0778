import { defineConfig } from "vite";
import { singleFile } from "./single-file.ts";

export default defineConfig({
  plugins: [singleFile({ module: "generated/core_bg.wasm", name: "zug.html" })],
  build: {
    // The last browsers of Windows 7, and the first Safari that can unpack the core.
    target: ["chrome109", "firefox115", "safari16.4"],
    modulePreload: false,
    cssCodeSplit: false,
    reportCompressedSize: false,
    chunkSizeWarningLimit: 4000,
  },
});
