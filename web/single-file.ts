/** Puts the script, the styles and the core into the page, under a policy that allows no more. */

import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import type { Plugin } from "vite";

const MOST_BYTES = 4_000_000;

interface Options {
  /** The path of the core. */
  module: string;
  name: string;
}

interface Parts {
  html: string;
  script: string;
  style: string;
  core: Buffer;
}

function policy(script: string): string {
  const hash = createHash("sha256").update(script).digest("base64");
  return [
    "default-src 'none'",
    `script-src 'sha256-${hash}' 'wasm-unsafe-eval'`,
    "worker-src blob:",
    "style-src 'unsafe-inline'",
    "img-src data:",
    "base-uri 'none'",
    "form-action 'none'",
  ].join("; ");
}

function assemble({ html, script, style, core }: Parts): string {
  // Either would end or confuse the element that holds the script.
  const inline = script.replace(/<(?=\/script|!--)/gi, "\\x3C");
  const packed = gzipSync(core, { level: 9 }).toString("base64");
  const ending = [
    `<script id="core" type="text/plain">${packed}</script>`,
    `<script type="module">${inline}</script>`,
    "</body>",
  ];
  return html
    .replace(/\s*<script type="module"[^>]*><\/script>/, "")
    .replace(/<link rel="stylesheet"[^>]*>/, () => `<style>${style}</style>`)
    .replace("%POLICY%", policy(inline))
    .replace("</body>", () => ending.join("\n"));
}

export function singleFile(options: Options): Plugin {
  return {
    name: "single-file",
    enforce: "post",
    generateBundle(_, bundle) {
      const take = (extension: string): string => {
        const [file, another] = Object.values(bundle).filter((it) =>
          it.fileName.endsWith(extension),
        );
        if (!file || another) this.error(`the page must have just one ${extension} file`);
        delete bundle[file.fileName];
        return file.type === "chunk" ? file.code : file.source.toString();
      };
      const source = assemble({
        html: take(".html"),
        script: take(".js"),
        style: take(".css"),
        core: readFileSync(options.module),
      });
      const bytes = Buffer.byteLength(source);
      if (bytes > MOST_BYTES) this.error(`the page has ${bytes} bytes, over ${MOST_BYTES}`);
      this.emitFile({ type: "asset", fileName: options.name, source });
    },
  };
}
