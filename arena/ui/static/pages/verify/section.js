// What is under Check in the header: single checks and, for admins, audits of whole sets.

import { notOffered } from "../../components/dead_ends.js";
import { defaults, isShowcase, readsAll } from "../../lib/api.js";
import { fill, h } from "../../lib/dom.js";
import { AuditsPage } from "./audits.js";
import { VerifyPage } from "./verify.js";

export class VerifySection {
  element = h("div");
  #checks = new VerifyPage();
  #audits = new AuditsPage();
  #auditing = false;

  title = () => this.#checks.title();

  shortcuts = () => (this.#auditing ? this.#audits.shortcuts() : this.#checks.shortcuts());

  /** @param {string} [address] Without one, what was last shown is taken up again. */
  open(address) {
    // Where nothing new can be checked, the forms give way to the audit that was recorded.
    if (isShowcase() && /^(audits.*)?$/.test(address ?? "")) address = `audit-${defaults.tour?.audit_id}`;
    if (address !== undefined) this.#auditing = address.startsWith("audit");
    const refused = this.#auditing && !readsAll();
    const note = refused && address !== undefined && notOffered("verify", location.hash);
    if (refused) [this.#auditing, address] = [false, ""];
    const page = this.#auditing ? this.#audits : this.#checks;
    fill(this.element, note, page.element);
    return page.open(address);
  }
}
