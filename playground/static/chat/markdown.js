// Discord's markdown between lines: code blocks, quotes, headings, small text and lists.
import { showError, el } from "../dom.js";
import { inline } from "./inline.js";

const FENCE = /(?<!\\)```(?:[\w+#-]+\n)?\n*([^]+?)\n*```\n?/;

// Each matches at the start of a line.
const BLOCKS = [
  [/>>> ([^]*)/y, (match) => el("blockquote", {}, blocks(match[1]))],
  [/(?:> .*(?:\n|$))+/y, (match) => el("blockquote", {}, blocks(match[0].replace(/^> /gm, "")))],
  [/(#{1,3}) +(.+)\n*/y, (match) => el(`h${match[1].length + 2}`, {}, inline(match[2]))],
  [/-# +(.+)\n?/y, (match) => el("small", {}, inline(match[1]))],
  [/(?: *[-*] +.+\n?)+/y, (match) => el("ul", {}, items(match[0]))],
  [/(?= *(\d+))(?: *\d{1,9}\. +.+\n?)+/y, (match) => el("ol", { start: match[1] }, items(match[0]))],
];

export function markdown(text) {
  // Splitting leaves the code at the odd indexes.
  const parts = text.split(FENCE).map((part, index) => (index % 2 ? codeBlock(part) : blocks(part)));
  return el("div.markdown", {}, parts);
}

function blocks(text) {
  const nodes = [];
  let paragraph = "";
  for (let position = 0; position < text.length; ) {
    const [match, build] = blockAt(text, position);
    const taken = match ? match[0] : text.slice(position, text.indexOf("\n", position) + 1 || undefined);
    if (match) {
      nodes.push(inline(paragraph), build(match));
      paragraph = "";
    } else {
      paragraph += taken;
    }
    position += taken.length;
  }
  return [...nodes, inline(paragraph)];
}

function blockAt(text, position) {
  for (const [pattern, build] of BLOCKS) {
    pattern.lastIndex = position;
    const match = pattern.exec(text);
    if (match) return [match, build];
  }
  return [];
}

function items(list) {
  const item = ([, indent, text]) => el(indent.length > 1 ? "li.nested" : "li", {}, inline(text));
  return [...list.matchAll(/^( *)\S+ +(.+)/gm)].map(item);
}

function codeBlock(code) {
  const copied = () => {
    copy.textContent = "Copied";
    setTimeout(() => (copy.textContent = "Copy"), 1500);
  };
  const copy = el("button.copy", { onclick: () => navigator.clipboard.writeText(code).then(copied, showError) }, "Copy");
  return el("div.code", {}, copy, el("pre", {}, code));
}
