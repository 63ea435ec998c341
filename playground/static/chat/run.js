// Runs a slash command or an entry of a message's menu, showing what Discord's client shows until the bot has answered.
import { post } from "../api.js";
import { now } from "../clock.js";
import { putMessage, removeMessage, state } from "../state.js";
import { openForm } from "./form.js";

let sent = 0;

export const runCommand = (name, options = {}) => run("command", name, { options });
export const runMenu = (name, message) => run("use_menu", name, { message });

/** Resolves to whether the bot responded; rejects where the command could not be sent. */
async function run(action, name, details) {
  const placeholder = {
    id: `local-${sent++}`,
    channel: state.channelId,
    author: state.bot.id,
    at: now(),
    used: { by: state.me, command: name, menu: action === "use_menu" },
    local: "sending",
  };
  // A bot that is up answers before this shows, which spares the eye a flicker.
  const slow = setTimeout(() => putMessage(placeholder), 300);
  let outcome;
  try {
    outcome = await post(`chat/${action}`, { channel: placeholder.channel, name, ...details });
  } finally {
    clearTimeout(slow);
    removeMessage(placeholder.id);
  }
  if (outcome.missed) putMessage({ ...placeholder, local: "missed", ephemeral: true });
  if (outcome.form) openForm(outcome.form);
  return !outcome.missed;
}
