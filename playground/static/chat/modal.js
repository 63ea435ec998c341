// A modal that the bot has opened.
import { post } from "../api.js";
import { el, openDialog } from "../dom.js";
import { markdown } from "./markdown.js";
import { chosen, menu } from "./menu.js";

const TEXT_INPUT = 4;
const PARAGRAPH = 2;

export function openModal({ id, title, components }) {
  const problem = el("p.problem", { role: "alert" });
  const submit = el("button.primary", {}, "Submit");
  const cancel = el("button", { type: "button", onclick: () => dialog.close() }, "Cancel");
  const form = el("form", { onsubmit: send }, components.map(part), problem, el("footer", {}, cancel, submit));
  const dialog = openDialog(title, form);
  form.querySelector("[name]")?.focus();

  async function send(event) {
    event.preventDefault();
    const entry = (field) => [field.name, field.tagName === "SELECT" ? chosen(field) : field.value];
    const fields = Object.fromEntries([...form.querySelectorAll("[name]")].map(entry));
    submit.disabled = true;
    try {
      const { missed } = await post("chat/submit", { modal_id: id, fields });
      if (missed) throw new Error("Something went wrong. Try again.");
      dialog.close();
    } catch (error) {
      problem.textContent = error.message;
      submit.disabled = false;
    }
  }
}

function part(outer) {
  if (outer.content) return markdown(outer.content);
  const field = outer.component ?? outer.components[0];
  const control = field.type === TEXT_INPUT ? textInput(field) : menu(field);
  control.required = field.required ?? true;
  control.removeAttribute("aria-label");
  const name = el(`span.${control.required ? "required" : ""}`, {}, outer.label ?? field.label);
  return el("label", {}, name, outer.description && el("small", {}, outer.description), control);
}

function textInput({ style, custom_id: name, placeholder, min_length: minlength, max_length: maxlength, value }) {
  const attributes = { name, placeholder, minlength, maxlength, autocomplete: "off" };
  const input = el(style === PARAGRAPH ? "textarea" : "input", attributes);
  input.value = value ?? "";
  return input;
}
