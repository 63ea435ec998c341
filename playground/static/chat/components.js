// The buttons and menus under a message.
import { post } from "../api.js";
import { el, externalLink } from "../dom.js";
import { openModal } from "./modal.js";
import { chosen, menu, withEmoji } from "./menu.js";

const BUTTON = 2;
const STYLES = { 1: "primary", 2: "secondary", 3: "success", 4: "danger" };

export function components(message) {
  if (!message.components.length) return null;
  const problem = el("p.problem", { role: "alert" });

  async function interact(control, action, details) {
    if (control.ariaBusy === "true") return;
    control.ariaBusy = "true";
    problem.textContent = "";
    try {
      const outcome = await post(`chat/${action}`, { channel: message.channel, message: message.id, ...details });
      if (outcome.missed) throw new Error("This interaction failed");
      if (outcome.modal) openModal(outcome.modal);
    } catch (error) {
      problem.textContent = error.message;
    }
    control.ariaBusy = null;
  }

  const draw = (component) => (component.type === BUTTON ? button : select)(component, interact);
  return [message.components.map((row) => el("div.row", {}, row.components.map(draw))), problem];
}

function button(component, interact) {
  if (component.url) return el("span.link-button", {}, externalLink(component.url, `${withEmoji(component)} ↗`));
  const onclick = (event) => interact(event.currentTarget, "press", { custom_id: component.custom_id });
  return el(`button.${STYLES[component.style]}`, { disabled: component.disabled, onclick }, withEmoji(component));
}

function select(component, interact) {
  const control = menu(component);
  const send = () => interact(control, "choose", { custom_id: component.custom_id, values: chosen(control) });
  if (control.multiple) return [control, el("button", { disabled: component.disabled, onclick: send }, "Choose")];
  control.onchange = send;
  return control;
}
