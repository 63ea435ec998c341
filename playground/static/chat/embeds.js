// A message's embeds, pictures and files.
import { fileUrl } from "../api.js";
import { format } from "../clock.js";
import { el, icon, openDialog, externalLink } from "../dom.js";
import { inline } from "./inline.js";
import { markdown } from "./markdown.js";

export function embedsAndFiles({ embeds, files }) {
  const loose = new Set(files);
  const imageAt = (url, kind) => {
    if (!url) return null;
    const file = files.find(({ name }) => url === `attachment://${name}`);
    loose.delete(file);
    if (file) return picture(file, kind);
    return kind === "image" && el("small", {}, externalLink(url, "A picture from the internet, not loaded here"));
  };
  const drawn = embeds.map((each) => embed(each, imageAt));
  return [[...loose].map(attachment), drawn];
}

function embed({ author, title, url, description, fields, image, thumbnail, footer, timestamp, color }, imageAt) {
  const small = [footer?.text, timestamp && format(Date.parse(timestamp) / 1000, "f")].filter(Boolean).join(" • ");
  const words = el(
    "div.words",
    {},
    author && el("div.byline", {}, imageAt(author.icon_url, "tiny"), externalLink(author.url, author.name)),
    title && el("div.title", {}, externalLink(url, inline(title))),
    description && markdown(description),
    fields?.length > 0 && el("div.fields", {}, fields.map(field)),
  );
  const element = el(
    `div.embed.${image ? "with-image" : ""}`,
    {},
    el("div.top", {}, words, imageAt(thumbnail?.url, "thumbnail")),
    imageAt(image?.url, "image"),
    small && el("footer", {}, imageAt(footer?.icon_url, "tiny"), small),
  );
  if (color != null) element.style.borderLeftColor = `#${color.toString(16).padStart(6, "0")}`;
  return element;
}

function field({ name, value, inline: beside }) {
  return el(`div.field.${beside ? "beside" : ""}`, {}, el("strong", {}, inline(name)), markdown(value));
}

function picture(file, kind) {
  const image = () => el("img", { src: fileUrl(file), alt: file.alt ?? file.name });
  const enlarge = () => openDialog(file.name, image(), file.alt && el("p.note", {}, file.alt)).classList.add("large");
  return el(`button.picture.${kind}`, { onclick: enlarge }, image());
}

function attachment(file) {
  if (/\.(png|jpe?g|gif|webp)$/i.test(file.name)) return picture(file, "image");
  const size = file.size < 1024 ? `${file.size} bytes` : `${(file.size / 1024).toFixed(1)} KiB`;
  const link = el("a", { href: fileUrl(file), download: file.name }, file.name);
  return el("div.file", {}, icon("file"), el("div", {}, link, el("small", {}, size)));
}
