// The theme, and the drawers that the side columns become on a narrow screen.
import { byId } from "./dom.js";

const root = document.documentElement;

export function closeDrawers() {
  delete root.dataset.drawer;
}

export function startLayout() {
  const preferred = matchMedia("(prefers-color-scheme: light)").matches ? "light" : "dark";
  root.dataset.theme = localStorage.getItem("theme") ?? preferred;
  byId("theme").onclick = () => {
    root.dataset.theme = root.dataset.theme === "dark" ? "light" : "dark";
    localStorage.setItem("theme", root.dataset.theme);
  };
  byId("open-sidebar").onclick = () => (root.dataset.drawer = "sidebar");
  byId("open-panel").onclick = () => (root.dataset.drawer = "panel");
  byId("shade").onclick = closeDrawers;
  addEventListener("keydown", (event) => event.key === "Escape" && closeDrawers());
}
