// The other side of module.rs.

import { readFileSync } from "node:fs";

const compiled = new WebAssembly.Module(readFileSync(process.env.ZUG_WASM));
const STATUSES = ["answered", "failed", "stopped"];

/** A fresh instance of the module. A call that gives no answer throws, with a `status`. */
export class Zug {
  #exports;
  #input = [].values();
  #output = [];

  /** `clock` gives milliseconds; with `null`, zug is handed none. */
  constructor(clock = () => performance.now()) {
    const host = {
      milliseconds: () => clock(),
      read_byte: () => this.#input.next().value ?? -1,
      write_byte: (byte) => this.#output.push(byte),
    };
    this.#exports = new WebAssembly.Instance(compiled, { host }).exports;
    if (clock) {
      this.#exports.zug_set_clock();
    }
  }

  #call(name, text, ...numbers) {
    this.#input = Buffer.from(text).values();
    this.#output = [];
    const status = STATUSES[this.#exports[name](...numbers)];
    const reply = Buffer.from(this.#output).toString();
    if (status !== "answered") {
      throw Object.assign(new Error(reply), { status });
    }
    return reply;
  }

  load(rules) {
    this.#call("zug_load", rules);
    return this;
  }

  limit({ milliseconds = 0, mebibytes = 0 }) {
    this.#call("zug_limit", "", milliseconds, mebibytes);
    return this;
  }

  set(settings) {
    this.#call("zug_set", settings);
    return this;
  }

  ask(query) {
    return this.#call("zug_ask", query);
  }

  /** The size of the module's memory, which never shrinks. */
  get mebibytes() {
    return this.#exports.memory.buffer.byteLength / 2 ** 20;
  }
}
