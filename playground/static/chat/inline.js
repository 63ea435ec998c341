// Discord's markdown within a line: emphasis, code, links, mentions and timestamps.
import { timestamp } from "../clock.js";
import { el, externalLink } from "../dom.js";
import { findChannel, findUser, goTo, state } from "../state.js";

const wrap = (selector) => (match) => el(selector, {}, inline(match[1]));
const mention = (text) => el("span.mention", {}, text);

// Tried in this order at each position.
const RULES = [
  [/\\([^\p{L}\p{N}\s])/uy, (match) => match[1]],
  [/(``?)(?!`)([^]*?[^`])\1(?!`)/y, (match) => el("code", {}, match[2])],
  [/\*\*((?:\\[^]|[^\\])+?)\*\*(?!\*)/y, wrap("strong")],
  [/__((?:\\[^]|[^\\])+?)__(?!_)/y, wrap("u")],
  [/\*(?=\S)((?:\*\*|\\[^]|[^*\\])+?)(?<!\s)\*(?!\*)/y, wrap("em")],
  [/(?<![\p{L}\p{N}])_((?:\\[^]|[^_\\])+?)_(?![\p{L}\p{N}])/uy, wrap("em")],
  [/~~([^]+?)~~/y, wrap("s")],
  [/\|\|([^]+?)\|\|/y, spoiler],
  [/\[([^\]\n]+)\]\(<?(https?:\/\/[^\s)>]+)>?\)/y, (match) => externalLink(match[2], inline(match[1]))],
  [/<(https?:\/\/[^\s>]+)>/y, (match) => externalLink(match[1], match[1])],
  [/https?:\/\/[^\s<]*[^\s<.,:;"')\]]/y, (match) => externalLink(match[0], match[0])],
  [/<t:(-?\d{1,12})(?::([tTdDfFsSR]))?>/y, (match) => timestamp(Number(match[1]), match[2] ?? "f")],
  [/<@!?(\d+)>/y, (match) => mention(`@${findUser(match[1])?.name ?? "unknown-user"}`)],
  [/<@&(\d+)>/y, (match) => mention(`@${state.roles.find(({ id }) => id === match[1])?.name ?? "unknown-role"}`)],
  [/<#(\d+)>/y, (match) => channelMention(findChannel(match[1]))],
  [/<(\/[-\w ]+):\d+>/y, (match) => mention(match[1])],
];

export function inline(text) {
  const nodes = [];
  let plain = "";
  for (let position = 0; position < text.length; ) {
    const [match, build] = ruleAt(text, position);
    if (match) {
      nodes.push(plain, build(match));
      plain = "";
    } else {
      plain += text[position];
    }
    position += match ? match[0].length : 1;
  }
  return [...nodes, plain];
}

function ruleAt(text, position) {
  if (!"\\`*_~|[<h".includes(text[position])) return [];
  for (const [pattern, build] of RULES) {
    pattern.lastIndex = position;
    const match = pattern.exec(text);
    if (match) return [match, build];
  }
  return [];
}

function spoiler(match) {
  const onclick = (event) => event.currentTarget.classList.add("revealed");
  return el("button.spoiler", { onclick }, inline(match[1]));
}

function channelMention(channel) {
  if (!channel) return mention("#No access");
  return el("button.mention", { onclick: () => goTo(channel.id) }, `#${channel.name}`);
}
