// One option of the command being written: its name, its input and its suggestions.
import { post } from "../api.js";
import { choicesFor, OPTION } from "../chat/choices.js";
import { el } from "../dom.js";
import { chooseFile, encode } from "../files.js";
import { state } from "../state.js";
import { hideSuggestions, hint, suggest } from "./popup.js";

const AUTOCOMPLETE_DELAY_MS = 120;

const bare = (text) => String(text).toLowerCase().replace(/^[@#]/, "");

export class OptionField {
  #picked;
  #offered = [];
  #timer;

  /** `line` is the command line that holds it. */
  constructor(line, option) {
    this.line = line;
    this.option = option;
    this.isFile = option.type === OPTION.attachment;
    this.input = el("input", {
      "aria-label": option.name,
      "aria-controls": "suggestions",
      autocomplete: "off",
      spellcheck: "false",
      readonly: this.isFile,
      placeholder: this.isFile && "Choose a file",
      onfocus: () => this.#offer(),
      oninput: () => this.#typed(),
      onclick: () => this.isFile && this.askForFile(),
    });
    this.element = el("label.pill", {}, el("span", {}, option.name), this.input);
    this.setText("");
  }

  get text() {
    return this.input.value.trim();
  }

  setText(text) {
    this.input.value = text;
    this.input.style.width = `${(text || this.input.placeholder).length + 2}ch`;
  }

  /** What was picked, or the choice that was typed out, or else the text itself. */
  get value() {
    if (this.#picked) return this.#picked.value;
    return this.#typedOut(choicesFor(this.option) ?? this.#offered)?.value ?? this.text;
  }

  #typedOut(choices) {
    return choices.find(({ name, value }) => [name, value].map(bare).includes(bare(this.text)));
  }

  askForFile() {
    const refuse = (error) => hint(this.option.name, error.message, { problem: true });
    chooseFile((file) => encode(file).then((value) => this.#pick({ name: file.name, value }), refuse));
  }

  #pick(choice) {
    this.#picked = choice;
    this.setText(choice.name);
    this.line.moveOn(this);
  }

  #typed() {
    this.#picked = null;
    this.setText(this.line.takeOptionsFrom(this.input.value));
    if (document.activeElement === this.input) this.#offer();
  }

  #offer() {
    hint(this.option.name, this.option.description);
    hideSuggestions();
    clearTimeout(this.#timer);
    if (this.option.autocomplete) {
      this.#timer = setTimeout(() => this.#autocomplete(this.input.value), AUTOCOMPLETE_DELAY_MS);
      return;
    }
    const fits = ({ name }) => this.#picked || bare(name).includes(bare(this.text));
    this.#show((choicesFor(this.option) ?? []).filter(fits));
  }

  async #autocomplete(typed) {
    const stillWanted = () => document.activeElement === this.input && this.input.value === typed;
    if (!stillWanted()) return;
    const request = { channel: state.channelId, name: this.line.command.name, option: this.option.name, typed };
    const options = this.line.values((field) => field !== this && !field.isFile);
    const answer = await post("chat/autocomplete", { ...request, options }).catch(() => ({ missed: true }));
    if (!stillWanted()) return;
    if (answer.missed) hint(this.option.name, "Loading options failed", { problem: true });
    else this.#show(answer.choices);
  }

  #show(choices) {
    const items = choices.map((choice) => ({ label: choice.name, pick: () => this.#pick(choice) }));
    const complete = this.#typedOut(choices);
    if (complete) items.unshift(...items.splice(choices.indexOf(complete), 1));
    this.#offered = choices;
    // Where the value is complete already, Enter sends the command instead of picking it again.
    suggest(this.input, `Options for ${this.option.name}`, items, { preselect: !complete });
  }
}
