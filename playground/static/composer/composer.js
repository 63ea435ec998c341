// The message box: plain messages, mentions, files, and the slash picker that leads to a command line.
import { post } from "../api.js";
import { scrollToEnd } from "../chat/list.js";
import { byId, showError } from "../dom.js";
import { chooseFile, encode } from "../files.js";
import { availableCommands, DM, currentChannel, on, state } from "../state.js";
import { CommandLine } from "./command_line.js";
import { hideSuggestions, hint, handlePopupKey, suggest } from "./popup.js";

const text = byId("text");
let line = null;
let lastLocation = "";

export function startComposer() {
  text.oninput = text.onfocus = changed;
  text.onkeydown = (event) => {
    if (handlePopupKey(event) || event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    send();
  };
  byId("send").onclick = send;
  byId("attach").onclick = () => chooseFile((file) => encode(file).then((encoded) => say([encoded]), showError));
  byId("composer").addEventListener("focusout", hideSuggestions);
  addEventListener("keydown", catchTyping);
  on("navigate", () => {
    text.placeholder = `Message ${currentChannel().type === DM ? "@" : "#"}${currentChannel().name}`;
    if (line && lastLocation !== `${state.me} ${state.channelId}`) leave("");
    lastLocation = `${state.me} ${state.channelId}`;
  });
}

// As in Discord, typing anywhere goes to the message box.
function catchTyping(event) {
  const isCharacter = event.key?.length === 1 && event.key !== " " && !event.ctrlKey && !event.metaKey;
  if (!isCharacter || event.target.closest("input, textarea, select, dialog")) return;
  if (line) line.moveOn();
  else text.focus();
}

function enter(next, typed) {
  line = next;
  text.value = "";
  text.hidden = true;
  byId("command").hidden = false;
  line.show(typed);
}

function leave(typed) {
  line = null;
  byId("command").hidden = true;
  text.hidden = false;
  text.value = typed;
  text.focus();
}

function begin(command, typed = "") {
  enter(new CommandLine(command, { leave, reopen: enter }), typed);
}

function changed() {
  text.style.height = "auto";
  text.style.height = `${text.scrollHeight}px`;
  hint("", "");
  if (!state.bot) return;
  const written = availableCommands().find(({ name }) => text.value.startsWith(`/${name} `));
  if (written) begin(written, text.value.slice(written.name.length + 2));
  else if (text.value.startsWith("/")) offerCommands(text.value.slice(1).toLowerCase());
  else offerMentions();
}

function offerCommands(typed) {
  const rank = ({ name }) => (name === typed ? 0 : name.startsWith(typed) ? 1 : 2);
  const matching = availableCommands().filter(({ name }) => name.includes(typed));
  const item = (command) => ({
    label: `/${command.name}`,
    detail: command.description,
    tag: state.bot.name,
    pick: (key) => {
      begin(command);
      const complete = command.name === typed && !command.options.some((option) => option.required);
      if (key === "Enter" && complete) line.send();
    },
  });
  matching.sort((one, other) => rank(one) - rank(other) || one.name.localeCompare(other.name));
  suggest(text, typed ? `Commands matching /${typed}` : "Commands", matching.map(item));
}

function mentionable() {
  const channels = state.channels.filter(({ type }) => type !== DM);
  return [
    ...[state.bot, ...state.people].map(({ id, name }) => ({ label: `@${name}`, code: `<@${id}>` })),
    ...channels.map(({ id, name }) => ({ label: `#${name}`, code: `<#${id}>` })),
  ];
}

function offerMentions() {
  const end = text.selectionStart;
  const typed = text.value.slice(0, end).match(/(?<=^|\s)[@#][-\w]*$/)?.[0].toLowerCase();
  const matching = typed ? mentionable().filter(({ label }) => label.toLowerCase().startsWith(typed)) : [];
  const item = ({ label }) => ({
    label,
    pick: () => {
      text.setRangeText(`${label} `, end - typed.length, end, "end");
      changed();
    },
  });
  suggest(text, "Mention", matching.map(item));
}

function send() {
  if (line) line.send();
  else if (/^\/\w/.test(text.value)) hint("", "There is no such command here. Type / for the list.", { problem: true });
  else if (text.value.trim()) say([]);
}

async function say(files) {
  const typed = text.value;
  const codes = new Map(mentionable().map(({ label, code }) => [label, code]));
  const content = typed.trim().replace(/(?<=^|\s)[@#][-\w]+/g, (word) => codes.get(word) ?? word);
  text.value = "";
  changed();
  scrollToEnd();
  try {
    await post("chat/say", { channel: state.channelId, text: content, files });
  } catch (error) {
    text.value ||= typed;
    hint("", error.message, { problem: true });
  }
}
