// The open channel's messages, kept scrolled to the newest unless the reader has gone back.
import { format, refreshRelativeTimes } from "../clock.js";
import { avatar, byId, el, fill } from "../dom.js";
import { channelIcon } from "../sidebar.js";
import { DM, currentChannel, on, state } from "../state.js";
import { dots, drawMessage } from "./message.js";

const GROUP_SECONDS = 7 * 60;
const TYPING_MS = 10_000;

// Unchanged messages keep their elements, and with them focus, selection and loaded pictures.
let drawn = new Map();
let following = true;
let typingTimer;

export function startMessageList() {
  const scroller = byId("scroller");
  let lastTop = 0;
  scroller.onscroll = () => {
    const atEnd = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < 40;
    // A picture that loads also moves the end away, but only the reader scrolls up.
    if (atEnd || scroller.scrollTop < lastTop) following = atEnd;
    lastTop = scroller.scrollTop;
  };
  const resized = new ResizeObserver(() => following && scrollToEnd());
  resized.observe(scroller);
  resized.observe(byId("messages"));

  on("navigate", () => {
    drawn = new Map();
    stopTyping();
    draw();
    scrollToEnd();
  });
  on("messages", (message) => {
    if (message?.channel === state.channelId && message.author === state.bot.id) stopTyping();
    draw();
    if (following) scrollToEnd();
  });
  on("typing", showTyping);
  on("status", refreshRelativeTimes);
  setInterval(refreshRelativeTimes, 1000);
}

export function scrollToEnd() {
  following = true;
  byId("scroller").scrollTop = byId("scroller").scrollHeight;
}

function draw() {
  const wanted = new Map();
  const want = (key, version, build) => {
    const old = drawn.get(key);
    wanted.set(key, old?.version === version ? old : { version, element: build() });
  };
  want("welcome", null, welcome);
  let previous;
  for (const message of state.messages.values()) {
    if (message.channel !== state.channelId) continue;
    const day = format(message.at, "day");
    const sameDay = previous && format(previous.at, "day") === day;
    if (!sameDay) want(`before ${message.id}`, day, () => el("div.divider", {}, day));
    const continues = Boolean(sameDay) && isContinuation(previous, message);
    want(`${message.id} ${continues}`, message, () => drawMessage(message, continues));
    previous = message;
  }
  drawn = wanted;
  arrange(byId("messages"), [...wanted.values()].map(({ element }) => element));
}

function arrange(parent, elements) {
  const kept = new Set(elements);
  for (const child of [...parent.children]) if (!kept.has(child)) child.remove();
  elements.forEach((element, index) => {
    if (parent.children[index] !== element) parent.insertBefore(element, parent.children[index] ?? null);
  });
}

function isContinuation(previous, message) {
  const standsAlone = message.interaction || message.replyTo || message.ephemeral || previous.ephemeral;
  return !standsAlone && previous.author === message.author && message.at - previous.at < GROUP_SECONDS;
}

function welcome() {
  const channel = currentChannel();
  const [picture, title, text] =
    channel.type === DM
      ? [avatar(state.bot), channel.name, `This is the beginning of your direct messages with ${channel.name}.`]
      : [el("span.avatar", {}, channelIcon(channel)), `Welcome to #${channel.name}`, "This is where it starts."];
  return el("div.welcome", {}, picture, el("h2", {}, title), el("p", {}, `${text} Type / to see the commands.`));
}

function showTyping(channelId) {
  if (channelId !== state.channelId) return;
  stopTyping();
  fill(byId("typing"), dots(), `${state.bot.name} is typing…`);
  typingTimer = setTimeout(stopTyping, TYPING_MS);
}

function stopTyping() {
  clearTimeout(typingTimer);
  fill(byId("typing"));
}
