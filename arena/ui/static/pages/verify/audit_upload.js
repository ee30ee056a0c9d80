// A training set that is sent from the browser: which of its files to read, and which column has the captions.

import { attempt, loading } from "../../components/notices.js";
import { call, latestOnly, poll } from "../../lib/api.js";
import { button, fill, h, selectField } from "../../lib/dom.js";
import { t, told } from "../../lib/text.js";
import { dropZone, ENCODINGS, sendFiles } from "../data/files.js";

/** @import { UploadedSet } from "../../lib/records.js" */

const POLL_MS = 250;

export class AuditUpload {
  element = h("div.stack.audit-upload");
  token = "";
  column = "";
  encoding = "";
  /** @type {UploadedSet | null} */
  found = null;
  /** The first file's, or its folder's. */
  name = "";
  #call = latestOnly();
  #sending = false;
  #error = "";
  #onchange;

  /** @param {() => void} onchange */
  constructor(onchange) {
    this.#onchange = onchange;
  }

  get busy() {
    return this.#sending || (Boolean(this.token) && !this.found);
  }

  /** Once an audit has taken the files. */
  forget() {
    [this.token, this.column, this.encoding, this.found, this.#error] = ["", "", "", null, ""];
  }

  show() {
    if (this.#sending) return this.element;
    const texts = {
      title: t("Drop your set: a file with its pictures, a folder or a zip file"),
      hint: t(
        "Captions beside their pictures, COCO, LLaVA, messages, WebDataset, Parquet or a table. Up to 2 GB and 20,000 files, unpacked.",
      ),
    };
    return fill(
      this.element,
      this.token ? this.#contents() : dropZone((files) => this.#send(files), texts),
      this.#error && h("p.problem", { role: "alert" }, this.#error),
    );
  }

  #contents() {
    if (!this.found) return loading();
    const { files, file, peek } = this.found;
    const { columns, column, captions, problem } = peek;
    /** @type {(label: string, options: string[][], value: string, change: (value: string) => string) => HTMLElement} */
    const choice = (label, options, value, change) =>
      selectField(label, options, value, (/** @type {string} */ chosen) => this.#read(change(chosen)));
    const parts = [["", t("All the files")], ...files.map((name) => [name, name])];
    const names = [...(column ? [] : [["", t("Choose…")]]), ...columns.map((name) => [name, name])];
    const encodings = [["", t("Detect it")], ...ENCODINGS];
    return [
      h(
        "div.row",
        {},
        h("strong", {}, this.name),
        button(".quiet", t("Choose other files"), () => attempt(() => this.#discard())),
      ),
      h(
        "div.fields",
        {},
        files.length > 0 &&
          choice(t("Read from"), parts, file, (chosen) => {
            this.column = "";
            return chosen;
          }),
        columns.length > 0 &&
          choice(t("Column of captions"), names, column, (chosen) => {
            this.column = chosen;
            return file;
          }),
        choice(t("Encoding"), encodings, this.encoding, (chosen) => {
          this.encoding = chosen;
          return file;
        }),
      ),
      h(
        "div.stack",
        { role: "status" },
        problem && h("p.problem", {}, told(problem)),
        !problem &&
          captions.length === 0 &&
          h("p.note", {}, t("These pictures have no captions, so a model writes some first.")),
        captions.length > 0 && [
          h("small", {}, t("The first captions")),
          h(
            "ul.first-captions",
            {},
            captions.map((text) => h("li", {}, text)),
          ),
        ],
      ),
    ];
  }

  /** @param {Promise<import("../data/files.js").Chosen[]>} chosen */
  async #send(chosen) {
    const [bar, doing] = [h("progress"), h("p.working", { role: "status" }, t("Uploading…"))];
    let cancelled = false;
    const cancel = button("", t("Cancel"), () => {
      cancelled = true;
    });
    [this.#sending, this.#error] = [true, ""];
    fill(this.element, bar, h("div.row", {}, doing, cancel));
    try {
      const files = await chosen;
      const size = files.reduce((sum, { file }) => sum + file.size, 0);
      const token = await call("begin_upload", { files: files.length, size });
      const main = files.find(({ path }) => /\.(zip|tar|jsonl?|[ct]sv|xlsx|parquet)$/i.test(path)) ?? files[0];
      [this.token, this.name] = [token, main?.path.split("/")[0] ?? ""];
      Object.assign(bar, { max: size || 1, value: 0 });
      await sendFiles(token, files, (bytes) => {
        if (cancelled) throw new Error(t("Stopped"));
        bar.value += bytes;
      });
      bar.removeAttribute("value");
      fill(doing, t("Unpacking…"));
      await call("unpack_upload", { token });
      for (let ended = false; !ended; ) {
        const status = await poll("upload_status", { token }, POLL_MS);
        if (status.error || cancelled) throw new Error(status.error ? told(status.error) : t("Stopped"));
        ended = status.ended;
      }
      this.#sending = false;
      await this.#read(null);
    } catch (error) {
      await this.#fail(/** @type {Error} */ (error));
    }
  }

  /** @param {string | null} file Null for the likeliest. */
  async #read(file) {
    const { token, column, encoding } = this;
    try {
      this.found = (await this.#call("uploaded_set", { token, file, column, encoding })) ?? this.found;
      this.#onchange();
    } catch (error) {
      await this.#fail(/** @type {Error} */ (error));
    }
  }

  /** @param {Error} error */
  async #fail(error) {
    this.#sending = false;
    await this.#discard().catch(() => null); // the first fault is the one to tell
    this.#error = error.message;
    this.#onchange();
  }

  async #discard() {
    const { token } = this;
    this.forget();
    this.#onchange();
    if (token) await call("discard_upload", { token });
  }
}
