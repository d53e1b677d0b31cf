// The Recent list: every document that this browser holds.

/** @import {Board} from "../board.js" */
/** @import {Channel} from "../channel/channel.js" */
import { byLastChange, journalOf } from "../channel/autosave.js";
import * as storage from "../channel/storage.js";
import { button, dialog, download, html } from "../dom.js";

/** @param {Board} board */
export async function showRecent({ element, channel }) {
  const list = html("ul", { class: "bb-recent" });
  const warning = html(
    "p",
    { class: "bb-text bb-aside bb-erasable" },
    "This browser may erase this list; Safari does after seven days without a visit. " +
      "Download what you want to keep.",
  );
  const box = dialog(element, "Recent work", warning, list);
  const entries = byLastChange(await storage.list().catch(() => []));
  // New tabs start from copies, so the same content can be stored several times.
  const versions = Map.groupBy(entries, (entry) => JSON.stringify([entry.parts, journalOf(entry)]));
  for (const copies of versions.values()) list.append(item(channel, copies, () => box.close()));
  if (!entries.length) list.append(html("li", {}, "This browser holds no work."));
}

/** @param {Channel} channel @param {storage.Entry[]} copies @param {() => void} close */
function item(channel, copies, close) {
  const [entry] = copies;
  const title = entry.title || "Untitled";
  const current = copies.some((copy) => copy.document === channel.autosave.document);
  const when = new Date(entry.changedAt).toLocaleString([], {
    dateStyle: "medium",
    timeStyle: "short",
  });
  const facts = [`${entry.size} nodes`, current ? "open now" : when];
  if (entry.lesson) facts.push(`with the lesson “${entry.lesson}”`);
  if (copies.some((copy) => copy.edited)) facts.push("edited");
  const open = button(title, async () => {
    const stored = await storage.read(entry);
    const journal = journalOf(stored.entry).map(([, op]) => op);
    // Only a journal can need the steps of Undo.
    const { document, trail } = stored.entry;
    const steps = journal.length ? { document, trail, texts: stored.texts } : {};
    channel.send({ op: "restore", text: storage.joined(stored), journal, ...steps });
    close();
  });
  const file = button("Download", async () => {
    download(`${title}.json`, storage.joined(await storage.read(entry)));
  });
  const remove = button("Delete", async () => {
    if (remove.textContent === "Delete") return remove.replaceChildren("Delete for good?");
    await Promise.all(copies.map((copy) => storage.remove(copy.document)));
    // The keyboard must not go with the row.
    row.closest("dialog")?.querySelector("button")?.focus();
    row.remove();
  });
  open.disabled = remove.disabled = current;
  const row = html("li", {}, open, html("span", {}, facts.join(" · ")), file, remove);
  return row;
}
