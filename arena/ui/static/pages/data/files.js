// Choosing or dropping files and folders, and sending them to the server in pieces.

import { sendPiece } from "../../lib/api.js";
import { button, h } from "../../lib/dom.js";
import { t } from "../../lib/text.js";

/** @typedef {{ path: string, file: File }} Chosen */

export const ENCODINGS = [
  ["utf-8", "UTF-8"],
  ["cp932", "Shift_JIS"],
  ["euc-jp", "EUC-JP"],
  ["cp1252", "Windows-1252"],
  ["gb18030", "GB18030"],
  ["big5", "Big5"],
  ["cp949", "EUC-KR"],
];
const PIECE_BYTES = 4_000_000;
const AT_ONCE = 4;

/** @param {string} path */
const isHidden = (path) => path.split("/").some((part) => part.startsWith("."));

const tableTexts = () => ({
  title: t("Drop a table with its pictures, a folder or a zip file"),
  hint: t("CSV, TSV, xlsx, JSON Lines or Parquet. Up to 2 GB and 20,000 files, unpacked."),
});

/** @param {(files: Promise<Chosen[]>) => void} onfiles */
export function dropZone(onfiles, { title, hint } = tableTexts()) {
  /** @type {(label: string, style: string, attributes: object) => Element[]} */
  const chooser = (label, style, attributes) => {
    const onchange = () => {
      const chosen = [...input.files].map((file) => ({ path: file.webkitRelativePath || file.name, file }));
      input.value = "";
      onfiles(Promise.resolve(chosen.filter(({ path }) => !isHidden(path))));
    };
    const input = h("input", { type: "file", hidden: true, onchange, ...attributes });
    return [button(style, label, () => input.click()), input];
  };
  /** @param {DragEvent} event */
  const ondrop = (event) => {
    event.preventDefault();
    const entries = [...(event.dataTransfer?.items ?? [])].map((item) => item.webkitGetAsEntry());
    onfiles(filesIn(entries.filter((entry) => entry !== null)));
  };
  return h(
    "section.drop-files",
    { ondrop, ondragover: (/** @type {DragEvent} */ event) => event.preventDefault() },
    h("strong", {}, title),
    h(
      "div.row.start",
      {},
      chooser(t("Choose files"), ".primary", { multiple: true }),
      chooser(t("Choose a folder"), "", { webkitdirectory: true }),
    ),
    h("small", {}, hint),
  );
}

/**
 * @param {FileSystemEntry[]} entries
 * @returns {Promise<Chosen[]>}
 */
async function filesIn(entries) {
  const found = entries.filter(({ name }) => !isHidden(name)).map(filesOf);
  return (await Promise.all(found)).flat();
}

/** @param {FileSystemEntry} entry */
async function filesOf(entry) {
  if (entry.isFile) {
    const file = await new Promise((...ends) => /** @type {FileSystemFileEntry} */ (entry).file(...ends));
    return [{ path: entry.fullPath.slice(1), file }];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const inside = [];
  for (;;) {
    const some = await new Promise((...ends) => reader.readEntries(...ends)); // a hundred at a time
    if (some.length === 0) return filesIn(inside);
    inside.push(...some);
  }
}

/**
 * @param {string} token
 * @param {Chosen[]} files
 * @param {(bytes: number) => void} onsent Told of each piece. It may throw, to stop.
 */
export async function sendFiles(token, files, onsent) {
  const waiting = [...files];
  const work = async () => {
    for (let next = waiting.pop(); next; next = waiting.pop()) {
      for (let offset = 0; offset === 0 || offset < next.file.size; offset += PIECE_BYTES) {
        const piece = next.file.slice(offset, offset + PIECE_BYTES);
        await sendPiece(token, next.path, offset, piece);
        onsent(piece.size);
      }
    }
  };
  // Every sender has ended by the time that this has, so that nothing arrives after the clearing up.
  const senders = Array.from({ length: AT_ONCE }, () => work().finally(() => waiting.splice(0)));
  for (const ended of await Promise.allSettled(senders)) if (ended.status === "rejected") throw ended.reason;
}
