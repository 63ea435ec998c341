// A slash command being written: its name, a field for each option, and room to add another.
import { scrollToEnd } from "../chat/list.js";
import { runCommand } from "../chat/run.js";
import { byId, el, fill } from "../dom.js";
import { OptionField } from "./option_field.js";
import { hideSuggestions, hint, handlePopupKey, suggest } from "./popup.js";

export class CommandLine {
  #fields = [];

  /** `leave(text)` goes back to the plain message box; `reopen(line)` brings this line back. */
  constructor(command, { leave, reopen }) {
    Object.assign(this, { command, leave, reopen });
    this.tail = el("input.tail", {
      "aria-label": "More options",
      "aria-controls": "suggestions",
      autocomplete: "off",
      onfocus: () => this.#offerOptions(),
      oninput: () => {
        this.tail.value = this.takeOptionsFrom(this.tail.value).trimStart();
        if (document.activeElement === this.tail) this.#offerOptions();
      },
    });
    const name = el("strong", {}, `/${command.name}`);
    this.element = el("div.command-line", { onkeydown: (event) => this.#onKey(event) }, name, this.tail);
    for (const option of command.options) if (option.required) this.#fieldFor(option);
  }

  show(typed = "") {
    fill(byId("command"), this.element);
    this.moveOn();
    const rest = this.takeOptionsFrom(typed).trim();
    if (rest) this.#putInFreeOption(rest);
  }

  /** Moves each `name:value` in the text to its field, and returns what came before the first. */
  takeOptionsFrom(text) {
    if (!this.command.options.length) return text;
    const names = this.command.options.map(({ name }) => name).join("|");
    const [before, ...pairs] = text.split(new RegExp(`(?:^|\\s)(${names}):\\s*`));
    for (let index = 0; index < pairs.length; index += 2) {
      this.#open(this.command.options.find(({ name }) => name === pairs[index]), pairs[index + 1]);
    }
    return before;
  }

  moveOn(from) {
    (this.#fields.find((field) => field !== from && !field.text)?.input ?? this.tail).focus();
  }

  values(wanted = () => true) {
    const filled = this.#fields.filter((field) => field.text && wanted(field));
    return Object.fromEntries(filled.map((field) => [field.option.name, field.value]));
  }

  async send() {
    if (this.tail.value.trim()) this.#putInFreeOption(this.tail.value.trim());
    const missing = this.#fields.find((field) => field.option.required && !field.text);
    if (missing) {
      missing.input.focus();
      if (missing.isFile) missing.askForFile();
      hint(missing.option.name, "This option is required.", { problem: true });
      return;
    }
    this.leave("");
    scrollToEnd();
    try {
      await runCommand(this.command.name, this.values());
    } catch (error) {
      this.reopen(this);
      hint("", error.message, { problem: true });
    }
  }

  #unused() {
    return this.command.options.filter((option) => !this.#fields.some((field) => field.option === option));
  }

  #fieldFor(option) {
    let field = this.#fields.find((each) => each.option === option);
    if (!field) {
      this.#fields.push((field = new OptionField(this, option)));
      this.tail.before(field.element);
    }
    return field;
  }

  #open(option, text = "") {
    const field = this.#fieldFor(option);
    field.setText(text);
    field.input.blur(); // So that focusing offers suggestions for the new text even if it had the focus.
    field.input.focus();
    if (field.isFile) field.askForFile();
  }

  #putInFreeOption(text) {
    const option = this.#fields.find((field) => !field.text)?.option ?? this.#unused()[0];
    this.tail.value = "";
    if (option) this.#open(option, text);
  }

  #offerOptions() {
    const typed = this.tail.value.trim().toLowerCase();
    const unused = this.#unused();
    const item = (option) => ({
      label: option.name,
      detail: option.description,
      pick: () => {
        this.tail.value = "";
        this.#open(option);
      },
    });
    this.tail.placeholder = unused.length ? `+${unused.length} optional` : "";
    hint(`/${this.command.name}`, this.command.description);
    const matching = unused.filter(({ name }) => name.includes(typed));
    suggest(this.tail, "Options: Tab adds one, Enter sends", matching.map(item), { preselect: Boolean(typed) });
  }

  #onKey(event) {
    if (handlePopupKey(event) || event.isComposing) return;
    const field = this.#fields.find(({ input }) => input === event.target);
    if (event.key === "Enter" && field?.isFile && !field.text) field.askForFile();
    else if (event.key === "Enter") this.send();
    else if (event.key === "Escape") this.leave("");
    else if (event.key === "Backspace" && (!event.target.value || field?.isFile)) this.#stepBack(field);
    else return;
    event.preventDefault();
  }

  #stepBack(field) {
    const previous = this.#fields[(field ? this.#fields.indexOf(field) : this.#fields.length) - 1];
    hideSuggestions();
    if (field && !field.option.required) {
      this.#fields.splice(this.#fields.indexOf(field), 1);
      field.element.remove();
      this.tail.focus();
    } else if (previous) {
      previous.input.focus();
    } else {
      this.leave(`/${this.command.name}`);
    }
  }
}
