// Large texts from the server, by digest. The least recently used go first. A very long one
// comes in pieces, a payload at a time, under the keys digest/index/count.

const SPARE = 4;

/** @type {Map<string, {text: string, parsed?: any}>} */
const held = new Map();
/** @type {Map<string, string>} */
const pieces = new Map();

/** Hold new texts, and return their total length. @param {Record<string, string>} texts */
export function add(texts) {
  let length = 0;
  for (const [key, text] of Object.entries(texts)) {
    const [digest, , count] = key.split("/");
    if (held.has(digest)) continue;
    length += text.length;
    if (!count) held.set(digest, { text });
    else {
      pieces.set(key, text);
      join(digest, Number(count));
    }
  }
  return length;
}

/** @param {string} digest @param {number} count */
function join(digest, count) {
  const keys = Array.from({ length: count }, (_, index) => `${digest}/${index}/${count}`);
  if (!keys.every((key) => pieces.has(key))) return;
  held.set(digest, { text: keys.map((key) => pieces.get(key)).join("") });
}

/** Mark these as in use, drop old ones, and say whether all are here. @param {string[]} needed */
export function keep(needed) {
  for (const digest of needed) {
    const entry = held.get(digest);
    if (entry && held.delete(digest)) held.set(digest, entry);
  }
  for (const digest of [...held.keys()].slice(0, -needed.length - SPARE)) held.delete(digest);
  const complete = needed.every((digest) => held.has(digest));
  if (complete) pieces.clear();
  return complete;
}

export function digests() {
  return [...held.keys(), ...pieces.keys()];
}

/** @param {string} digest */
export function text(digest) {
  return held.get(digest)?.text ?? "";
}

/** The same object each time, so that identity tells whether it changed. @param {string} digest */
export function parsed(digest) {
  const entry = held.get(digest);
  return entry && (entry.parsed ??= JSON.parse(entry.text));
}
