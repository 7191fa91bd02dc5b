// A drop area that sends its files at once, so that nothing on the form can cost the upload.

import { currentToken } from "./token.js";

export class Upload {
  #request;
  pending = Promise.resolve();
  busy = false;

  constructor(area, onChange) {
    this.role = area.dataset.upload;
    this.form = area.closest("form");
    this.input = area.querySelector("[type=file]");
    this.key = area.querySelector("[type=hidden]");
    this.label = area.querySelector(".chosen");
    this.bar = area.querySelector("progress");
    this.remove = area.querySelector("[data-remove]");
    this.name = this.label.textContent;
    this.onChange = onChange;
    this.remove?.addEventListener("click", () => {
      this.clear();
      this.input.focus();
      onChange({});
    });
    this.#say(this.name);
    // From here on the form carries the upload's key, not its bytes.
    this.input.removeAttribute("name");
    this.input.addEventListener("change", () => this.#sendChosenFiles());
    this.input.addEventListener("dragenter", () => area.classList.add("over"));
    for (const type of ["dragleave", "drop"]) this.input.addEventListener(type, () => area.classList.remove("over"));
    this.#sendChosenFiles();
  }

  send(entries) {
    this.#request?.abort();
    const body = new FormData();
    body.append("csrfmiddlewaretoken", currentToken(this.form));
    for (const [name, value] of entries) body.append(name, value);
    // fetch cannot report the progress of an upload.
    const request = (this.#request = new XMLHttpRequest());
    request.open("POST", this.form.dataset.uploadUrl);
    request.responseType = "json";
    request.upload.onprogress = ({ loaded, total }) => {
      Object.assign(this.bar, { hidden: false, max: total, value: loaded });
      this.#say(`Uploading: ${Math.round((100 * loaded) / total)}%`);
    };
    request.onload = request.onerror = () => this.#finish(request.response);
    this.busy = true;
    this.pending = new Promise((resolve) => (request.onloadend = resolve));
    request.send(body);
  }

  // Stands for files that are on the server.
  hold({ key, name, size }) {
    this.key.value = key;
    this.name = name;
    this.#say(`${name} (${size})`);
  }

  clear() {
    if (this.#request?.readyState !== XMLHttpRequest.DONE) this.#request?.abort();
    this.busy = false;
    this.key.value = "";
    this.bar.hidden = true;
    this.#say("");
  }

  #sendChosenFiles() {
    const files = [...this.input.files];
    if (!files.length) return;
    // Emptied, the input fires again when a corrected file of the same name is chosen.
    this.input.value = "";
    this.input.dispatchEvent(new Event("chosen"));
    const { uploadLimit, uploadLimitInWords } = this.form.dataset;
    if (files.reduce((sum, file) => sum + file.size, 0) <= Number(uploadLimit)) {
      return this.send(files.map((file) => [this.role, file]));
    }
    this.#finish({ message: `This server takes at most ${uploadLimitInWords}. Compress the file with gzip, or ask the admin to raise the limit.` });
  }

  #finish(answer) {
    const earlier = this.name;
    this.clear();
    if (answer?.key) this.hold(answer);
    else this.#say(answer?.message ?? "The upload did not arrive. Check your connection, and choose the file again.", true);
    this.onChange({ renamed: Boolean(earlier) && this.name !== earlier });
  }

  #say(text, failed = false) {
    this.label.textContent = text;
    this.failed = failed;
    this.label.classList.toggle("failed", failed);
    if (this.remove) this.remove.hidden = !text;
  }
}
