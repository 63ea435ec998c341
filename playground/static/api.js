// Talks to the playground's server.
import { byId } from "./dom.js";
import { receive, state } from "./state.js";

export const zone = Intl.DateTimeFormat().resolvedOptions().timeZone ?? "UTC";

// The secret comes after the "#", which a browser sends to nobody, and is then kept for this origin alone.
function storeSecret() {
  if (!location.hash) return;
  localStorage.setItem("key", location.hash.slice(1));
  history.replaceState(null, "", location.pathname);
}
storeSecret();
addEventListener("hashchange", storeSecret);

function apiUrl(path) {
  return `/api/${path}?${new URLSearchParams({ key: localStorage.getItem("key") ?? "", as: state.me, zone })}`;
}

export const fileUrl = (file) => apiUrl(`files/${file.id}`);

export async function post(path, body = {}) {
  const request = { method: "POST", body: body instanceof Blob ? body : JSON.stringify(body) };
  const response = await fetch(apiUrl(path), request).catch(() => {
    throw new Error("The playground is not running. Start it again, and this page will reconnect.");
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

let socket;
let retry;

/** Follows the chat as `state.me` sees it, and keeps trying while the playground is away. */
export function connect() {
  clearTimeout(retry);
  if (socket) {
    socket.onclose = socket.onmessage = null;
    socket.close();
  }
  socket = new WebSocket(`ws://${location.host}${apiUrl("feed")}`);
  socket.onopen = () => {
    byId("connection").hidden = true;
    post("controls/open_page").catch(showConnectionError);
  };
  socket.onmessage = (event) => receive(JSON.parse(event.data));
  socket.onclose = () => {
    post("log").catch(showConnectionError); // A closed socket gives no reason, but a request does.
    retry = setTimeout(connect, 1500);
  };
}

function showConnectionError(error) {
  byId("connection").textContent = error.message;
  byId("connection").hidden = false;
}
