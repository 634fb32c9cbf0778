/** The browser's storage, which a locked computer may refuse or have full. */

export type Area = "localStorage" | "sessionStorage";

/** The 1 is the version of all that is stored. */
const PREFIX = "zug.1.";

export function read(area: Area, key: string): unknown {
  try {
    return JSON.parse(window[area].getItem(PREFIX + key) ?? "null");
  } catch {
    return null;
  }
}

/** Says whether it is stored. `null` removes it. */
export function write(area: Area, key: string, value: unknown): boolean {
  try {
    if (value === null) window[area].removeItem(PREFIX + key);
    else window[area].setItem(PREFIX + key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

export function lastingKeys(): string[] {
  try {
    const own = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    return own.map((key) => key.slice(PREFIX.length));
  } catch {
    return [];
  }
}

/** Hears of what another tab stores. */
export function onStored(listener: (key: string) => void): void {
  addEventListener("storage", ({ key }) => {
    if (key?.startsWith(PREFIX)) listener(key.slice(PREFIX.length));
  });
}
