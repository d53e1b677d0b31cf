// Runs a board.Session on Pyodide. The first message says where Python is; each later one is the
// channel's, and is answered with a payload.

/** @import {Files} from "./bundles.js" */
/** @typedef {{bundles: [address: string, bytes: number][], cache: string | null, page: string}} Order */
import { addressOf, bundle, parted } from "./bundles.js";

const SESSION = `
import gc
gc.disable()  # Importing makes many objects and no rubbish.
import json, pathlib, site
from board import Session
gc.freeze()
gc.enable()

def opened(page):
    opening = pathlib.Path(site.getsitepackages()[0], "opening.json")
    session = Session(opening if opening.exists() else None)
    session.visit(page)

    def exchange(message):
        session.receive(json.loads(message))
        return session.answer().decode()

    def use_spare_time():
        session.use_spare_time()
        return session.can_use_time

    return exchange, use_spare_time

opened`;

/** @type {(message: string) => string} */
let exchange;
/** It says whether there is more to do. @type {() => boolean} */
let useSpareTime;
let timer = 0;

/** A message gets its turn between two moments of spare work. */
function goOnWhileIdle() {
  clearTimeout(timer);
  timer = setTimeout(() => useSpareTime() && goOnWhileIdle());
}

onmessage = async ({ data }) => {
  try {
    if (typeof data !== "string") return await start(data);
    postMessage({ answer: exchange(data) });
    goOnWhileIdle();
  } catch (error) {
    console.error(error);
    postMessage({ failed: true });
  }
};

/** @param {Order} order */
async function start({ bundles, cache, page }) {
  const total = bundles.reduce((sum, [, bytes]) => sum + bytes, 0);
  let [loaded, told] = [0, 0];
  const arrived = (/** @type {number} */ bytes) => {
    loaded += bytes;
    if (loaded - told > total / 50) postMessage({ progress: (told = loaded) / total });
  };
  const [interpreter, ...rest] = bundles.map(([address]) => bundle(address, cache, arrived));
  const downloaded = Promise.all([interpreter, ...rest]).then(() =>
    postMessage({ downloaded: true }),
  );
  const [python] = await Promise.all([interpreter.then(boot), downloaded]);
  for (const files of rest) install(python, (await files).xz);
  [exchange, useSpareTime] = python.runPython(SESSION)(page).toJs();
  postMessage({ ready: true });
}

/** @param {Files} files */
async function boot(files) {
  // Pyodide fetches its parts by name, and nothing else here fetches anything.
  self.fetch = async (address) =>
    new Response(files[String(address).replace(/.*\//, "")], {
      headers: { "Content-Type": "application/wasm" },
    });
  const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all(
    ["pyodide.mjs", "pyodide.asm.mjs"].map((name) => import(addressOf(files, name))),
  );
  return loadPyodide({ indexURL: new URL(".", location.href).href, createPyodideModule });
}

/** @param {any} python @param {Uint8Array} xz */
function install({ FS, runPython }, xz) {
  const unpacked = runPython("import lzma; lambda xz: lzma.decompress(xz.to_bytes())")(xz);
  const files = parted(unpacked.toJs());
  unpacked.destroy();
  const folder = runPython("import site; site.getsitepackages()[0]");
  const folders = new Set(Object.keys(files).map((path) => path.replace(/[^/]*$/, "")));
  for (const path of folders) FS.mkdirTree(`${folder}/${path}`);
  for (const [path, bytes] of Object.entries(files)) {
    FS.writeFile(`${folder}/${path}`, bytes, { canOwn: true });
  }
}
