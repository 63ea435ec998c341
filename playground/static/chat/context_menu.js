// A message's menu: the bot's message commands, and editing or deleting what you wrote.
import { post } from "../api.js";
import { showError, el, icon, openDialog } from "../dom.js";
import { messageCommands, state } from "../state.js";
import { runMenu } from "./run.js";

export function addMenu(element, message) {
  if (message.local || message.loading || message.ephemeral) return;
  const onclick = () => open(message, button.getBoundingClientRect().right, button.getBoundingClientRect().bottom);
  const button = el("button.plain.more", { "aria-label": "Message menu", "aria-haspopup": "menu", onclick }, icon("more"));
  element.append(button);
  element.oncontextmenu = (event) => {
    // Links, pictures and selected text keep the browser's own menu.
    if (event.target.closest("a, .picture") || !getSelection().isCollapsed) return;
    event.preventDefault();
    open(message, event.clientX, event.clientY);
  };
}

function menuItems(message) {
  const target = { channel: message.channel, message: message.id };
  const own = [
    ["Edit message", () => edit(target, message.content)],
    ["Delete message", () => post("chat/delete", target)],
  ];
  return [
    ...messageCommands().map((name) => [name, () => runMenu(name, message.id)]),
    ["Copy text", () => navigator.clipboard.writeText(message.content)],
    ...(message.author === state.me ? own : []),
  ];
}

function open(message, x, y) {
  const item = ([label, run]) => {
    const onclick = async () => {
      menu.close();
      await Promise.resolve(run()).catch(showError);
    };
    return el("button", { role: "menuitem", onclick }, label);
  };
  const list = el("div", { role: "menu", onkeydown: moveFocus }, menuItems(message).map(item));
  const menu = el("dialog.menu", { onclose: () => menu.remove() }, list);
  menu.onclick = (event) => event.target === menu && menu.close();
  document.body.append(menu);
  menu.showModal();
  menu.style.left = `${Math.max(8, x - menu.offsetWidth)}px`;
  menu.style.top = `${Math.min(y, innerHeight - menu.offsetHeight - 8)}px`;
}

function moveFocus({ key, target, currentTarget: list }) {
  if (key === "ArrowDown") (target.nextElementSibling ?? list.firstElementChild).focus();
  if (key === "ArrowUp") (target.previousElementSibling ?? list.lastElementChild).focus();
}

function edit(target, content) {
  const text = el("textarea", { "aria-label": "Your message", maxlength: 2000, required: true }, content);
  const onsubmit = (event) => {
    event.preventDefault();
    post("chat/edit", { ...target, text: text.value }).then(() => dialog.close(), showError);
  };
  const form = el("form", { onsubmit }, text, el("footer", {}, el("button.primary", {}, "Save")));
  const dialog = openDialog("Edit message", form);
  text.focus();
}
