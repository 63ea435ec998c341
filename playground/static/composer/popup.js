// The list of suggestions above the message box, and the line of help under it.
import { byId, el, fill } from "../dom.js";

let items = [];
let active = -1;
let owner;

/** Items are `{label, detail, tag, pick}`. Without `preselect`, Enter is left to the input. */
export function suggest(input, title, suggestions, { preselect = true } = {}) {
  owner?.removeAttribute("aria-activedescendant");
  [owner, items] = [input, suggestions];
  byId("popup").hidden = !items.length;
  byId("popup-title").textContent = title;
  fill(byId("suggestions"), items.map(row));
  highlight(preselect && items.length ? 0 : -1);
}

export const hideSuggestions = () => suggest(null, "", []);

export function hint(name, text, { problem = false } = {}) {
  byId("hint").hidden = !text;
  byId("hint").classList.toggle("problem", problem);
  fill(byId("hint"), name && el("strong", {}, name), text);
}

/** Returns whether the list used the key. */
export function handlePopupKey(event) {
  if (!items.length || event.shiftKey || event.isComposing) return false;
  if (event.key === "ArrowDown") highlight((active + 1) % items.length);
  else if (event.key === "ArrowUp") highlight((Math.max(active, 0) || items.length) - 1);
  else if (event.key === "Escape") hideSuggestions();
  else if (event.key === "Tab" || (event.key === "Enter" && active >= 0)) items[Math.max(active, 0)].pick(event.key);
  else return false;
  event.preventDefault();
  return true;
}

function row({ label, detail, tag, pick }, index) {
  // Preventing the mousedown keeps the focus in the input.
  const handlers = { onmousedown: (event) => event.preventDefault(), onclick: () => pick() };
  return el(
    "li",
    { id: `suggestion-${index}`, role: "option", ...handlers },
    el("div", {}, el("strong", {}, label), detail && el("small", {}, detail)),
    tag && el("small.tag", {}, tag),
  );
}

function highlight(index) {
  active = index;
  const rows = [...byId("suggestions").children];
  rows.forEach((each, position) => each.setAttribute("aria-selected", position === index));
  rows[index]?.scrollIntoView({ block: "nearest" });
  if (rows[index]) owner.setAttribute("aria-activedescendant", rows[index].id);
}
