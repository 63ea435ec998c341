// Runs a slash command or a message command, showing what Discord's client shows until the bot has answered.
import { post } from "../api.js";
import { now } from "../clock.js";
import { putMessage, removeMessage, state } from "../state.js";
import { openModal } from "./modal.js";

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
    interaction: { by: state.me, command: name, menu: action === "use_menu" },
    local: "sending",
  };
  // A bot that is up answers before this shows, which avoids a flicker.
  const slow = setTimeout(() => putMessage(placeholder), 300);
  let outcome;
  try {
    outcome = await post(`chat/${action}`, { channel: placeholder.channel, name, ...details });
  } finally {
    clearTimeout(slow);
    removeMessage(placeholder.id);
  }
  if (outcome.missed) putMessage({ ...placeholder, local: "missed", ephemeral: true });
  if (outcome.modal) openModal(outcome.modal);
  return !outcome.missed;
}
