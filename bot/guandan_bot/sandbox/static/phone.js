// One chat on one phone: its messages, its composer, and what pops up over them.
import { control, copyOf, element, find, redraw } from "./dom.js";
import { bubble, colour, initial, keyboard, quote, serviceText } from "./messages.js";
import { language, word } from "./words.js";
/** @import { Action, Button, Chat, Client, Message, State } from "./types.js" */

export class Phone {
  /** @type {Chat} */
  chat = { id: 0, menu: [], incoming: [], messages: [] };
  /** @type {Map<number, HTMLElement>} */
  nodes = new Map();
  /** @type {number | null} */
  reply = null;
  reader = "";
  botName = "";
  startPayload = "";
  toastTimer = 0;

  /**
   * @param {HTMLElement} root
   * @param {Client} client
   */
  constructor(root, client) {
    root.append(copyOf("#phone"));
    this.root = root;
    this.client = client;
    this.isGroup = root.id === "group";
    this.input = /** @type {HTMLInputElement} */ (this.part("input"));
    this.input.oninput = () => this.showMenu(/^\/\w*$/.test(this.input.value), this.input.value.slice(1));
    this.part("form").onsubmit = (event) => this.submit(event);
    this.part(".open-app").onclick = () => client.openApp(this);
    this.part(".open-menu").onclick = () => this.showMenu(this.part(".menu").hidden);
    this.part(".scroller").onpointerdown = () => this.showMenu(false);
    this.part(".replying button").onclick = () => this.replyTo(null);
    this.part(".alert button").onclick = () => this.part(".alert").toggleAttribute("hidden", true);
    this.part(".start").onclick = () => this.start(this.startPayload);
  }

  /** @param {string} selector */
  part(selector) {
    return find(selector, this.root);
  }

  /**
   * @param {Chat} chat
   * @param {State} state
   */
  draw(chat, state) {
    const reader = `${chat.id} ${state.user} ${language()}`;
    if (reader !== this.reader) this.clear();
    Object.assign(this, { chat, reader, botName: state.bot.username });
    const name = state.users.find((user) => user.id === state.user)?.name;
    const title = this.isGroup ? (chat.title ?? "") : state.bot.first_name;
    const locked = chat.started === false;
    this.part("header .avatar").className = `avatar ${colour(this.isGroup ? chat.id : state.bot.id)}`;
    this.part("header .avatar").textContent = initial(title);
    this.part(".title").textContent = title;
    this.part(".subtitle").textContent = this.isGroup ? word("members", chat.members) : word("chatWith", name);
    this.part("form").hidden = locked;
    this.part(".open-app").hidden = !chat.app;
    this.part(".open-app").textContent = chat.app ?? "";
    this.part(".start").hidden = !locked;
    this.part(".empty").hidden = chat.messages.length > 0;
    this.part(".empty").textContent = word(this.isGroup ? "emptyGroup" : locked ? "notStarted" : "emptyPrivate");
    const ids = new Set(chat.messages.map((message) => message.id));
    for (const [id, node] of this.nodes) {
      if (ids.has(id)) continue;
      node.remove();
      this.nodes.delete(id);
    }
    for (const message of chat.messages) this.drawMessage(message, message.sender.id === state.user);
  }

  clear() {
    this.nodes.clear();
    this.part(".messages").replaceChildren();
    this.part(".scroller").scrollTop = 0;
    for (const popup of [".alert", ".toast", ".menu"]) this.part(popup).hidden = true;
    this.replyTo(null);
  }

  /**
   * @param {Message} message
   * @param {boolean} own
   */
  drawMessage(message, own) {
    const named = this.isGroup && !own;
    let node = this.nodes.get(message.id);
    if (!node) {
      node = message.service
        ? element("div", "service", serviceText(message.service))
        : element(
            "div",
            own ? "message own" : "message",
            element("div", "body", element("div", "bubble"), element("div", "keyboard")),
          );
      if (named && !message.service) {
        node.prepend(element("span", `avatar ${colour(message.sender.id)}`, initial(message.sender.first_name)));
      }
      node.dataset.id = String(message.id);
      this.nodes.set(message.id, node);
      this.part(".messages").append(node);
    }
    if (message.service) return;
    // Each half is redrawn only when it changed, so that an edit does not pull a button from under a finger.
    const { rows, ...rest } = message;
    redraw(find(".bubble", node), rest, () => bubble(message, named, this));
    redraw(find(".keyboard", node), rows, () => keyboard(message, this));
  }

  /** @param {string} text */
  addressed(text) {
    return this.isGroup ? text.replace(/^\/\w+(?=\s|$)/, `$&@${this.botName}`) : text;
  }

  /** @param {string} text */
  command(text) {
    return this.say(this.addressed(text));
  }

  /** @param {string} payload */
  start(payload) {
    this.startPayload = "";
    return this.say(`/start ${payload}`);
  }

  /** @param {Event} event */
  async submit(event) {
    event.preventDefault();
    const text = this.input.value;
    if (!text.trim()) return;
    this.input.value = "";
    if (!(await this.say(text))) this.input.value ||= text;
  }

  /** @param {string} text */
  say(text) {
    const message = this.reply;
    this.replyTo(null);
    this.showMenu(false);
    this.part(".scroller").scrollTop = 0;
    return this.act({ do: "say", text, message });
  }

  /** @param {Action} action */
  async act(action) {
    try {
      return await this.client.act({ chat: this.chat.id, ...action });
    } catch (error) {
      this.toast(/** @type {Error} */ (error).message);
      return null;
    }
  }

  /**
   * @param {Message} message
   * @param {Button} button
   * @param {HTMLElement} node
   */
  async tap(message, button, node) {
    if (button.url) return this.client.openLink(button.url, this);
    if (button.web_app) return this.client.openApp(this, button.web_app, message.id);
    if (button.copy_text) return navigator.clipboard.writeText(button.copy_text).then(() => this.toast(word("copied")));
    node.classList.add("waiting");
    const answer = await this.act({ do: "tap", message: message.id, text: button.data ?? "" });
    node.classList.remove("waiting");
    // Telegram's clients ignore the link of an answer that has text.
    if (answer?.dropped) this.toast(word("dropped"));
    else if (answer?.text) answer.alert ? this.alert(answer.text) : this.toast(answer.text);
    else if (answer?.url) this.client.openLink(answer.url, this);
  }

  /** @param {string} text */
  toast(text) {
    const toast = Object.assign(this.part(".toast"), { textContent: text, hidden: false });
    clearTimeout(this.toastTimer);
    this.toastTimer = window.setTimeout(() => toast.toggleAttribute("hidden", true), 3000);
  }

  /** @param {string} text */
  alert(text) {
    this.part(".alert p").textContent = text;
    this.part(".alert").hidden = false;
    this.part(".alert button").focus();
  }

  /** @param {Message | null} message */
  replyTo(message) {
    this.reply = message?.id ?? null;
    this.part(".replying").hidden = !message;
    if (!message) return;
    this.part(".replying .quote").replaceChildren(...quote({ name: message.sender.first_name, text: message.text }));
    this.input.focus();
  }

  /** @param {boolean} open */
  showMenu(open, prefix = "") {
    const menu = this.part(".menu");
    const commands = open ? this.chat.menu.filter(({ command }) => command.startsWith(prefix)) : [];
    menu.hidden = commands.length === 0;
    if (open && !prefix && menu.hidden) this.toast(word("noMenu"));
    /** @param {Chat["menu"][number]} command */
    const entry = ({ command, description }) => {
      const pick = () => {
        this.input.value = "";
        this.command(`/${command}`);
      };
      return control("", pick, element("span", "", description), element("small", "", `/${command}`));
    };
    menu.replaceChildren(...commands.map(entry));
  }

  /** @param {number} id */
  reveal(id) {
    const node = this.nodes.get(id);
    if (node) node.scrollIntoView({ block: "nearest" });
    else this.part(".scroller").scrollTop = 0;
    this.root.animate([{ outline: "3px solid #3390ec" }, { outline: "3px solid transparent" }], 900);
  }
}
