// Drawing one message. Every name and text goes in as a text node, never as HTML.
import { language, word } from "./words.js";

export const clock = { skew: 0 };

export function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

export function control(className, onclick, ...children) {
  return Object.assign(element("button", className, ...children), { type: "button", onclick });
}

export const colour = (id) => `colour-${Math.abs(id) % 5}`;
export const initial = (name) => [...name][0] ?? "";

function timeText(unix, format) {
  if (format === "r") {
    const seconds = Math.round(unix - Date.now() / 1000 - clock.skew);
    const units = [["day", 86400], ["hour", 3600], ["minute", 60], ["second", 1]];
    const [unit, size] = units.find(([, size]) => Math.abs(seconds) >= size) ?? units[3];
    return new Intl.RelativeTimeFormat(language()).format(Math.round(seconds / size), unit);
  }
  const options = {};
  if (format.includes("w")) options.weekday = "long";
  if (/d/i.test(format)) Object.assign(options, { year: "numeric", month: format.includes("D") ? "long" : "numeric", day: "numeric" });
  if (/t/i.test(format)) Object.assign(options, { hour: "numeric", minute: "2-digit" });
  if (format.includes("T")) options.second = "2-digit";
  return new Date(unix * 1000).toLocaleString(language(), options);
}

setInterval(() => {
  for (const node of document.querySelectorAll("time[data-unix]")) {
    node.textContent = timeText(Number(node.dataset.unix), node.dataset.format);
  }
}, 500);

const TAGS = { bold: "b", italic: "i", underline: "u", strikethrough: "s", code: "code", pre: "pre", blockquote: "blockquote" };

function entityNode(entity, text, children, phone) {
  const link = (onclick) => Object.assign(element("a", "", ...children), { onclick });
  const folded = (tag, className) => {
    const node = element(tag, className, ...children);
    node.onclick = () => node.classList.toggle("open");
    return node;
  };
  if (entity.type === "date_time" && entity.date_time_format) {
    const node = element("time", "", timeText(entity.unix_time, entity.date_time_format));
    Object.assign(node.dataset, { unix: entity.unix_time, format: entity.date_time_format });
    return node;
  }
  if (entity.type === "bot_command") return link(() => phone.command(text));
  if (entity.type === "text_link") return link(() => phone.app.openLink(entity.url));
  if (entity.type === "spoiler") return folded("span", "spoiler");
  if (entity.type === "expandable_blockquote") return folded("blockquote", "expandable");
  return element(TAGS[entity.type] ?? "span", "", ...children);
}

// Entities come sorted, outer before inner, and count UTF-16 units as JavaScript does.
function formatted(text, queue, start, end, phone) {
  const nodes = [];
  while (queue.length && queue[0].offset < end) {
    const entity = queue.shift();
    const from = Math.max(entity.offset, start);
    const to = Math.max(from, Math.min(entity.offset + entity.length, end));
    const children = formatted(text, queue, from, to, phone);
    nodes.push(text.slice(start, from), entityNode(entity, text.slice(from, to), children, phone));
    start = /quote|pre/.test(entity.type) && to < end && text[to] === "\n" ? to + 1 : to;
  }
  return [...nodes, text.slice(start, end)];
}

export const quote = ({ name, text }) => [element("b", "", name), element("span", "", text || "🖼")];

function attachment({ file, shape }) {
  const url = `/page/file/${file.id}`;
  if (file.kind === "photo") return Object.assign(element("img"), { src: url, width: shape[0], height: shape[1], alt: "" });
  const label = element("span", "", element("b", "", file.name), element("small", "", `${Math.ceil(file.size / 1024)} KB`));
  return Object.assign(element("a", "document", element("span", "avatar", "↓"), label), { href: url, download: file.name });
}

export function serviceText({ service }) {
  if (service.new_chat_members) return word("added", service.new_chat_members[0].first_name);
  if (service.left_chat_member) return word("left", service.left_chat_member.first_name);
  if (service.forum_topic_created) return word("topic", service.forum_topic_created.name);
  return word("changed");
}

export function bubble(message, named, phone) {
  const parts = [];
  if (named) parts.push(element("div", `sender ${colour(message.sender.id)}`, message.sender.first_name));
  if (message.reply) parts.push(element("div", "quote", ...quote(message.reply)));
  if (message.file && !message.caption_above) parts.push(attachment(message));
  const sent = new Date(message.date * 1000).toLocaleTimeString(language(), { hour: "2-digit", minute: "2-digit", hourCycle: "h23" });
  const stamp = control("stamp", () => phone.replyTo(message), sent);
  stamp.title = word("reply");
  const text = formatted(message.text, [...message.entities], 0, message.text.length, phone);
  parts.push(element("div", "text", ...text, stamp));
  if (message.caption_above) parts.push(attachment(message));
  if (message.unheard) {
    const addressed = phone.addressed(message.text);
    parts.push(control("unheard", () => phone.say(addressed), word("unheard", addressed)));
  }
  return parts;
}

export function keyboard(message, phone) {
  const key = (button) => {
    const className = `key ${button.style ?? ""} ${button.url ? "link" : ""}`;
    const node = control(className, () => phone.tap(message, button, node), button.label);
    return node;
  };
  return message.rows.map((row) => element("div", "row", ...row.map(key)));
}
