// The browser's store of documents, in IndexedDB. docs/native-file.md describes the records.

/** @import {Save} from "../types.js" */
/** @typedef {Save & {savedAt: number, changedAt: number, acknowledged: number, stopped?: boolean}} Entry */

/** @type {Promise<IDBDatabase> | null} */
let opened = null;

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
function result(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

async function open() {
  const request = indexedDB.open("bayesboard", 1);
  request.onupgradeneeded = () => {
    request.result.createObjectStore("entries", { keyPath: "document" });
    request.result.createObjectStore("parts");
  };
  const database = await result(request);
  database.onclose = () => (opened = null);
  return database;
}

/**
 * Run `work` in one transaction, which takes effect whole or not at all.
 * @template T
 * @param {IDBTransactionMode} mode
 * @param {(entries: IDBObjectStore, parts: IDBObjectStore) => Promise<T>} work
 */
async function transact(mode, work) {
  const transaction = (await (opened ??= open())).transaction(["entries", "parts"], mode);
  const finished = new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
  const working = work(transaction.objectStore("entries"), transaction.objectStore("parts"));
  working.catch(() => transaction.error || transaction.abort());
  return (await Promise.all([working, finished]))[0];
}

/** Every document, the last one saved first. @returns {Promise<Entry[]>} */
export async function list() {
  const entries = await transact("readonly", (entries) => result(entries.getAll()));
  for (const entry of entries) {
    entry.savedAt = Number(entry.savedAt) || 0;
    entry.changedAt = Number(entry.changedAt) || entry.savedAt;
  }
  return entries.sort((a, b) => b.savedAt - a.savedAt);
}

/** The native file that these parts make up. @param {Record<string, string>} parts */
export function joined({ scene, lesson, nodes }) {
  return [scene, lesson, nodes].join("");
}

/** A document as a native file. @param {string} id */
export function read(id) {
  return transact("readonly", async (entries, parts) => {
    const names = Object.keys((await result(entries.get(id)))?.parts ?? {});
    const texts = await Promise.all(names.map((name) => result(parts.get([id, name]))));
    return joined(Object.fromEntries(names.map((name, i) => [name, texts[i]])));
  });
}

/** Store a document, rewriting only the parts that changed. @param {Entry} entry @param {Record<string, string>} texts */
export function write(entry, texts) {
  return transact("readwrite", async (entries, parts) => {
    const old = await result(entries.get(entry.document));
    for (const [name, digest] of Object.entries(entry.parts)) {
      if (old?.parts?.[name] !== digest) parts.put(texts[name], [entry.document, name]);
    }
    entries.put(entry);
  });
}

/** @param {string} id */
export function remove(id) {
  return transact("readwrite", async (entries, parts) => {
    entries.delete(id);
    parts.delete(IDBKeyRange.bound([id], [id, []]));
  });
}
