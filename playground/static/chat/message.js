// One message.
import { post } from "../api.js";
import { timestamp } from "../clock.js";
import { avatar, showError, el, icon } from "../dom.js";
import { findUser, removeMessage, state } from "../state.js";
import { addMenu } from "./context_menu.js";
import { components } from "./components.js";
import { embedsAndFiles } from "./embeds.js";
import { inline } from "./inline.js";
import { markdown } from "./markdown.js";

export const dots = () => el("span.dots", { "aria-hidden": "true" }, el("i"), el("i"), el("i"));

/** A message that `continues` the one before it goes without a name and a picture. */
export function drawMessage(message, continues) {
  const author = findUser(message.author);
  const name = [el("strong", {}, author.name), author.bot && el("span.app", {}, "APP")];
  const element = el(
    "article.message",
    {},
    context(message),
    !continues && [avatar(author), el("header", {}, name, timestamp(message.at, "t"))],
    el("div.body", {}, body(message, author), message.ephemeral && onlyYou(message)),
  );
  element.classList.toggle("continues", continues);
  element.classList.toggle("ephemeral", Boolean(message.ephemeral));
  element.classList.toggle("pinged", Boolean(message.pinged?.includes(state.me)));
  addMenu(element, message);
  return element;
}

function context({ interaction, replyTo }) {
  const line = (user, ...rest) => el("div.context", {}, avatar(user), el("strong", {}, user.name), rest);
  if (interaction) {
    const { by, command, menu } = interaction;
    return line(findUser(by), "used", el("span.mention", {}, menu ? command : `/${command}`));
  }
  const earlier = state.messages.get(replyTo);
  return earlier && line(findUser(earlier.author), el("span.excerpt", {}, inline(earlier.content)));
}

function body(message, author) {
  if (message.local === "missed") return el("p.problem", {}, "The application did not respond");
  if (message.local) return el("p.waiting", {}, dots(), "Sending command…");
  if (message.loading) return el("p.waiting", {}, dots(), `${author.name} is thinking…`);
  const text = message.content ? markdown(message.content) : null;
  const edited = message.edited && el("span.edited", {}, " (edited)");
  if (text && edited) text.append(edited);
  return [text, embedsAndFiles(message), !text && edited, components(message)];
}

function onlyYou({ id, channel, local }) {
  const onclick = () => (local ? removeMessage(id) : post("chat/dismiss", { channel, message: id }).catch(showError));
  const dismiss = el("button.link", { onclick }, "Dismiss message");
  return el("p.only-you", {}, icon("eye"), "Only you can see this •", dismiss);
}
