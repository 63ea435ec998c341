// Builds elements. Text only ever becomes text nodes, so nothing that anyone types can become markup.

export const byId = (id) => document.getElementById(id);

/** `el("a.link", {href, onclick}, "text", child)`. Attributes and children that are false or absent are left out. */
export function el(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  fill(element, children);
  return element;
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
}

export function icon(name) {
  const namespace = "http://www.w3.org/2000/svg";
  const svg = document.createElementNS(namespace, "svg");
  svg.classList.add("icon");
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(namespace, "use")).setAttribute("href", `/static/icons.svg#${name}`);
  return svg;
}

export function avatar(user) {
  if (user.bot) return el("img.avatar", { src: "/static/logo.svg", alt: "" });
  const initial = el("span.avatar", { "aria-hidden": "true" }, user.name[0]);
  initial.style.background = `hsl(${(user.name.charCodeAt(0) * 137 + 70) % 360} 50% 40%)`;
  return initial;
}

/** A link that leaves the page, or just the words where the address is not a web address. */
export function externalLink(url, ...children) {
  if (!/^https?:\/\//i.test(url ?? "")) return el("span", {}, children);
  return el("a", { href: url, title: url, target: "_blank", rel: "noopener noreferrer" }, children);
}

export function openDialog(title, ...children) {
  const close = el("button.plain", { "aria-label": "Close", onclick: () => dialog.close() }, icon("close"));
  const dialog = el(
    "dialog",
    { "aria-label": title, onclose: () => dialog.remove() },
    el("header", {}, el("h2", {}, title), close),
    children,
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

let toastTimer;
export function toast(text, { failed = false } = {}) {
  byId("toast").textContent = text;
  byId("toast").classList.toggle("failed", failed);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fill(byId("toast")), failed ? 9000 : 5000);
}

export const showError = (error) => toast(error.message, { failed: true });
