// The picture pane: upload, paste, drop or pick a scene, then look at it.

import { call, defaults, pictureUrl, session, upload } from "../lib/api.js";
import { button, fill, h } from "../lib/dom.js";
import { Looking } from "./looking.js";
import { attempt } from "./notices.js";
import { local, t, told } from "../lib/text.js";

export class Picker {
  element = h("section.picker");
  looking = new Looking();
  picture = null;
  gallery = { scenes: [], problems: [], photographs_missing: false };
  #pdf = null; // { file, page, pages } while the picture is a page of one
  #busy = null;
  #latestUpload = null; // resolves to whether its picture was taken
  #unfoldedAt = null; // the id of the picture under which the scenes were opened again

  /** `onchange` runs when the person chooses another picture, or none. */
  constructor(onchange) {
    this.onchange = onchange;
    addEventListener("paste", (event) => {
      // Office programs put a rendering of copied text on the clipboard too; in a field the text is meant.
      const text = event.target.closest?.("textarea, input") && event.clipboardData.types.includes("text/rtf");
      if (!text) this.#receive(event, event.clipboardData.files[0]);
    });
    addEventListener("drop", (event) => this.#receive(event, event.dataTransfer.files[0]));
    addEventListener("dragover", (event) => event.preventDefault());
  }

  get scene() {
    return this.gallery.scenes.find((scene) => scene.picture.id === this.picture?.id);
  }

  get uploading() {
    return this.#busy === "upload";
  }

  /** Waits for an upload under way. False if that failed, since the picture in view is then not the one meant. */
  async ready() {
    return !this.uploading || ((await this.#latestUpload) && !this.uploading);
  }

  async loadGallery() {
    this.gallery = await call("gallery");
  }

  show(picture) {
    if (picture?.id !== this.picture?.id) this.#pdf = null;
    this.picture = picture;
    this.draw();
  }

  #choose(picture, pdf = null) {
    [this.picture, this.#pdf, this.#unfoldedAt] = [picture, pdf, null];
    this.draw();
    this.onchange();
  }

  #receive(event, file) {
    if (!file || !this.element.isConnected || !defaults.serve_models) return;
    event.preventDefault();
    this.#upload(file, 1);
  }

  async #while(busy, work) {
    this.#busy = busy;
    this.draw();
    await attempt(work);
    this.#busy = null;
    this.draw();
  }

  #upload(file, page) {
    // One after another, so that the last one chosen is the one that stays.
    const before = this.#latestUpload;
    this.#latestUpload = (async () => {
      let taken = false;
      if (this.uploading) await before;
      await this.#while("upload", async () => {
        const { picture, pages } = await upload(file, page);
        this.#choose(picture, pages > 1 ? { file, page, pages } : null);
        taken = true;
      });
      return taken;
    })();
  }

  #downloadPhotographs() {
    return this.#while("download", () => call("download_photographs").finally(() => this.loadGallery()));
  }

  draw() {
    const stored =
      session.kind !== "owner" &&
      h("small", {}, t("Your uploads, questions and votes are stored. This arena's admins can see and publish them."));
    // Without models there is nothing to do with another picture.
    if (!defaults.serve_models)
      return void fill(this.element, this.looking.show(this.picture), this.picture && this.#caption(), stored);
    const input = h("input", {
      type: "file",
      hidden: true,
      accept: "image/*,.heic,.heif,.avif,.tif,.tiff,.pdf",
      onchange: () => input.files[0] && this.#upload(input.files[0], 1),
    });
    const browse = () => input.click();
    const dropzone = [
      h("strong", {}, t("Drop, paste or choose a picture")),
      h("span", {}, t("JPEG, PNG, WebP, AVIF, HEIC, GIF, TIFF, BMP or PDF")),
    ];
    fill(
      this.element,
      input,
      this.looking.show(this.picture),
      this.picture ? this.#caption(browse) : button(".dropzone", dropzone, browse),
      this.uploading && h("p.working", { role: "status" }, t("Preparing the picture…")),
      stored,
      this.#scenes(),
    );
  }

  #caption(browse) {
    const { author, licence, url } = this.picture.credit;
    const credit = this.scene?.about.illustration
      ? t("Illustration, not a photograph")
      : [author, licence].filter(Boolean).join(" · ");
    return h(
      "div.caption",
      {},
      /^https?:/.test(url) ? h("a", { href: url, target: "_blank", rel: "noreferrer" }, credit) : h("span", {}, credit),
      this.#pdf && this.#pageChooser(this.#pdf),
      browse && button(".quiet", t("Upload another"), browse),
      browse && button(".quiet", t("Remove"), () => this.#choose(null)),
    );
  }

  #pageChooser({ file, page, pages }) {
    const onchange = ({ target }) => target.reportValidity() && this.#upload(file, target.valueAsNumber);
    const input = h("input", { key: [this, "page"], type: "number", required: true, min: 1, max: pages, value: page, onchange });
    return h("label", {}, t("Page"), input, `/ ${pages}`);
  }

  #scenes() {
    const card = (scene) => {
      const { title, illustration, credit } = scene.about;
      const content = [
        h("img", { src: pictureUrl(scene.picture.id, true), alt: "", loading: "lazy" }),
        h("span", {}, local(title)),
        h("small", {}, illustration ? t("Illustration") : credit),
      ];
      return button(".scene", content, () => this.#choose(scene.picture), { "aria-pressed": scene === this.scene });
    };
    const downloading = this.#busy === "download";
    const label = downloading ? t("Downloading…") : t("Download real photographs");
    const download = button(".quiet", label, () => this.#downloadPhotographs(), {
      disabled: downloading,
      title: t("A drawing is a weak test of landmarks. This fetches two photographs from GitHub."),
    });
    const gallery = h(
      "div.gallery",
      {},
      h("div.row", {}, h("h2", {}, t("Scenes")), this.gallery.photographs_missing && download),
      h("div.scenes", {}, this.gallery.scenes.map(card)),
      this.gallery.problems.map((problem) => h("p.problem", {}, told(problem))),
    );
    if (!this.picture) return gallery;
    const { id } = this.picture;
    const ontoggle = ({ target }) => target.isConnected && (this.#unfoldedAt = target.open ? id : null);
    const summary = h("summary", {}, this.scene ? t("Choose another scene") : t("Choose a scene"));
    return h("details.other-scenes", { open: this.#unfoldedAt === id, ontoggle }, summary, gallery);
  }
}
