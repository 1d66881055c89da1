// The page: who is acting, in which language, and keeping both phones up to date.
import { clock, control, element } from "./messages.js";
import { Phone } from "./phone.js";
import { browserLanguage, language, LANGUAGES, setLanguage, word } from "./words.js";

const $ = (selector) => document.querySelector(selector);
const address = new URLSearchParams(location.search);
const seen = new Map();
const app = { act, openLink };
const phones = { group: new Phone($("#group"), app), private: new Phone($("#private"), app) };
let state = null;
let polling = new AbortController();

async function act(action) {
  const body = JSON.stringify({ user: state.user, ...action });
  const response = await fetch("/page/act", { method: "POST", body }).catch(() => null);
  if (response?.ok) return response.json();
  throw new Error(word({ 400: "refused", 404: "gone", 504: "noAnswer" }[response?.status] ?? "offline"));
}

function openLink(url) {
  const link = new URL(/^[a-z]+:\/\//i.test(url) ? url : `https://${url}`);
  const [, name, ...path] = link.pathname.split("/");
  const ours = link.host === "t.me" && name.toLowerCase() === state.bot.username.toLowerCase();
  if (link.host === "t.me" && name === "c" && state.group) {
    const group = state.groups.find(({ id }) => id === -1e12 - Number(path[0]));
    if (group && group.id !== state.group.id) choose("group", group.id);
    show("group", Number(path.at(-1)));
  } else if (ours && link.searchParams.has("startgroup")) {
    if (state.group) phones.group.act({ do: "link", text: url }).then(() => show("group"));
  } else if (ours) {
    show("private");
    const payload = link.searchParams.get("start");
    if (payload !== null && state.private.started) phones.private.start(payload);
    else phones.private.startPayload = payload ?? "";
  } else if (/^https?:$/.test(link.protocol)) {
    window.open(link, "_blank", "noopener");
  }
}

// The address holds each choice, so that a reload keeps it.
function keep(name, value) {
  address.set(name, value);
  history.replaceState(null, "", `?${address}`);
}

function choose(name, value) {
  keep(name, value);
  phones.private.startPayload = "";
  polling.abort();
}

function show(view, message) {
  keep("view", view);
  document.body.dataset.view = view;
  phones[view].reveal(message);
  if (state) drawMarks();
}

function unread(key, incoming, visible) {
  if (visible) seen.set(key, Math.max(0, ...incoming));
  return incoming.filter((id) => id > (seen.get(key) ?? 0)).length || "";
}

function drawMarks() {
  const visible = (view) => $(`#${view}`).offsetParent !== null;
  const signature = JSON.stringify(state.users.map(({ id, name }) => [id, name]));
  if ($("#users").signature !== signature) {
    $("#users").signature = signature;
    const chip = ({ id, name }) => control("", () => choose("user", id), element("span", "", name), element("b", "unread"));
    $("#users").replaceChildren(...state.users.map(chip));
  }
  state.users.forEach(({ id, incoming }, index) => {
    const [chip, acting] = [$("#users").children[index], id === state.user];
    const count = unread(id, incoming, acting && visible("private"));
    chip.ariaPressed = acting;
    chip.lastChild.textContent = count;
    if (acting) $("#tab-private .unread").textContent = count;
  });
  if (state.group) $("#tab-group .unread").textContent = unread(state.group.id, state.group.incoming, visible("group"));
}

function draw() {
  clock.skew = state.now - Date.now() / 1000;
  $("#group").hidden = $("#tabs").hidden = !state.group;
  if (state.group) phones.group.draw(state.group, state);
  else document.body.dataset.view = "private";
  phones.private.draw(state.private, state);
  $("#groups").hidden = state.groups.length < 2;
  if ($("#groups") !== document.activeElement) {
    $("#groups").replaceChildren(...state.groups.map(({ id, title }) => new Option(title, id, false, id === state.group.id)));
  }
  drawMarks();
  document.body.dataset.user = state.user;
}

async function follow() {
  let version = "";
  let run = "";
  for (;;) {
    polling = new AbortController();
    try {
      const query = new URLSearchParams({ version, user: address.get("user"), group: address.get("group") });
      state = await (await fetch(`/page/state?${query}`, { signal: polling.signal })).json();
      version = state.version;
      if (run !== version.split(".")[0]) {
        // A sandbox that has just started does not know the visitor's language yet.
        await act({ do: "language", language: language() });
        [run, version] = [version.split(".")[0], ""];
        continue;
      }
    } catch {
      version = "";
      $("#offline").hidden = polling.signal.aborted;
      if (!polling.signal.aborted) await new Promise((resolve) => setTimeout(resolve, 1000));
      continue;
    }
    $("#offline").hidden = true;
    draw();
  }
}

$("#play").onclick = () => {
  show("private");
  if (state) phones.private.start("play");
};
$("#language").onchange = async ({ target }) => {
  setLanguage(target.value);
  await phones.private.act({ do: "language", language: target.value, chosen: true });
  choose("language", target.value);
};
$("#groups").onchange = ({ target }) => choose("group", target.value);
$("#tab-group").onclick = () => show("group");
$("#tab-private").onclick = () => show("private");

setLanguage(LANGUAGES.includes(address.get("language")) ? address.get("language") : browserLanguage());
$("#language").value = language();
document.body.dataset.view = address.get("view") === "group" ? "group" : "private";
document.body.classList.toggle("bare", address.has("bare"));
follow();
