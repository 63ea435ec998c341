// The list of channels, the title of the open one, and the choice of who you are.
import { connect } from "./api.js";
import { avatar, byId, el, fill, icon } from "./dom.js";
import { closeDrawers } from "./frame.js";
import { DM, findUser, goTo, here, myDm, on, state, VOICE } from "./state.js";
import { occupants } from "./voice.js";

export function channelIcon(channel) {
  if (channel.type === DM) return icon("at");
  if (channel.type === VOICE) return icon("speaker");
  return icon(channel.private ? "lock" : channel.parent ? "thread" : "hash");
}

export function startSidebar() {
  on("place messages voice", drawChannels);
  on("place", drawPlace);
  on("status", () => (document.body.dataset.bot = state.status.bot));
  byId("who").onchange = (event) => become(event.target.value);
}

/** The channel is opened once the new person's view of the server has arrived. */
export function become(personId, channelId = state.channelId) {
  Object.assign(state, { me: personId, channelId });
  state.unread.clear();
  connect();
}

function drawChannels() {
  const under = (parent) => state.channels.filter((each) => each.type !== DM && each.parent === parent);
  fill(
    byId("channels"),
    el("h2", {}, "Direct messages"),
    entry(myDm()),
    el("h2", {}, state.server),
    under(null).map((channel) => [entry(channel), occupants(channel), under(channel.id).map(entry)]),
  );
}

function entry(channel) {
  const unread = state.unread.get(channel.id);
  const onclick = () => {
    goTo(channel.id);
    closeDrawers();
  };
  return el(
    `button.channel.${channel.parent ? "thread" : ""}.${channel.archived ? "archived" : ""}`,
    { "aria-current": channel.id === state.channelId && "page", onclick },
    channel.type === DM ? el("span.presence", {}, avatar(state.bot)) : channelIcon(channel),
    el("span.name", {}, channel.name),
    unread && el("span.badge", { "aria-label": `${unread} unread` }, String(unread)),
  );
}

function drawPlace() {
  fill(byId("title"), channelIcon(here()), el("span", {}, here().name));
  fill(byId("my-avatar"), avatar(findUser(state.me)));
  const option = ({ id, name, part }) => el("option", { value: id, selected: id === state.me }, `${name} · ${part}`);
  fill(byId("who"), state.people.map(option));
}
