// What every marking page has: its data, the progress bar, Save and Load, and the warning at exit.

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function showText(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
  byId(id).hidden = !text;
}

class Shell {
  constructor(work, isOnPage) {
    this.work = work;
    byId("save").onclick = () => this.save();
    byId("load").onclick = () => byId("file").click();
    byId("file").onchange = (event) => this.#load(event.target, isOnPage);
    bindKeys({ anywhere: { "Ctrl+s": () => this.save() } });
    addEventListener("beforeunload", (event) => {
      if (work.unsaved) event.preventDefault();
    });
  }

  showProgress(marked, total) {
    Object.assign(byId("progress"), { max: total, value: marked });
    showText("marked", `${marked} of ${total} marked`);
    this.#showSaving();
  }

  tell(text) {
    this.isTellingOfSave = false;
    showText("notice", text);
  }

  save() {
    this.work.save(data.file);
    this.#showSaving();
    this.tell(`Saved as ${data.file}, among your downloads. Send the newest one to the instructor.`);
    this.isTellingOfSave = true;
  }

  #showSaving() {
    if (this.isTellingOfSave && this.work.unsaved) this.tell("");
    showText("unsaved", this.work.unsaved ? `${this.work.unsaved} not in a saved file` : "");
    byId("unkept").hidden = this.work.isKept;
  }

  async #load(input, isOnPage) {
    const [file] = input.files;
    if (!file) return;
    const count = this.work.load(await file.text(), isOnPage);
    input.value = "";
    this.tell(count ? `Loaded ${count} ${count === 1 ? "answer" : "answers"}.` : `${file.name} was not saved by this page. Choose ${data.file}.`);
  }
}
