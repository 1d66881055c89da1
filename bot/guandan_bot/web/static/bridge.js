// Telegram's side of a Mini App, without its script, which some players cannot reach.

const framed = window.parent !== window;
/** @type {Map<string, (data: any) => void>} */
const listeners = new Map();

/** The launch's parameters. They are kept for a reload that loses the address's fragment. */
function readLaunch() {
  let fragment = location.hash.replace(/^#([^?]*\?)?/, "");
  try {
    if (fragment.includes("tgWebAppData=")) sessionStorage.setItem("launch", fragment);
    else fragment = sessionStorage.getItem("launch") ?? fragment;
  } catch {
    // A frame may be denied storage.
  }
  return new URLSearchParams(fragment);
}

function parse(/** @type {unknown} */ json) {
  try {
    return JSON.parse(String(json));
  } catch {
    return null;
  }
}

const launch = readLaunch();
export const initData = launch.get("tgWebAppData") ?? "";
/** @type {string} */
export const clientLanguage = parse(new URLSearchParams(initData).get("user"))?.language_code ?? navigator.language;

function since(/** @type {number} */ major, minor = 0) {
  const [ours, oursMinor = 0] = (launch.get("tgWebAppVersion") ?? "6.0").split(".").map(Number);
  return ours > major || (ours === major && oursMinor >= minor);
}

function post(/** @type {string} */ eventType, /** @type {unknown} */ eventData = "") {
  if (window.TelegramWebviewProxy) window.TelegramWebviewProxy.postEvent(eventType, JSON.stringify(eventData));
  // Nothing posted is secret, and the server's policy says who may frame the page.
  else if (framed) window.parent.postMessage(JSON.stringify({ eventType, eventData }), "*");
}

function receiveEvent(/** @type {string} */ eventType, /** @type {unknown} */ eventData) {
  listeners.get(eventType)?.(eventData ?? {});
}

const root = document.documentElement;
const darkDevice = matchMedia("(prefers-color-scheme: dark)");

function setScheme(/** @type {{bg_color?: string} | null} */ colours) {
  const [red, green, blue] = (colours?.bg_color?.match(/\w\w/g) ?? []).map((hex) => Number.parseInt(hex, 16));
  const dark = blue === undefined ? darkDevice.matches : 0.3 * red + 0.59 * green + 0.11 * blue < 120;
  root.dataset.scheme = dark ? "dark" : "light";
}

function setInsets(/** @type {string} */ name, /** @type {Record<string, number>} */ insets) {
  for (const side of ["top", "right", "bottom", "left"]) {
    root.style.setProperty(`--${name}-${side}`, `${Number(insets[side]) || 0}px`);
  }
}

let minimised = false;
let fullscreen = launch.get("tgWebAppFullscreen") === "1";
export const isVisible = () => !minimised && !document.hidden;

/** @param {{onVisibility: () => void, onBack: () => void, onScheme: () => void}} page */
export function start({ onVisibility, onBack, onScheme }) {
  Object.assign(window, { Telegram: { WebView: { receiveEvent } }, TelegramGameProxy: { receiveEvent } });
  addEventListener("message", (event) => {
    const message = framed && event.source === window.parent && parse(event.data);
    if (message) receiveEvent(message.eventType, message.eventData);
  });
  document.addEventListener("visibilitychange", onVisibility);
  listeners.set("visibility_changed", (data) => {
    minimised = !data.is_visible;
    onVisibility();
  });
  listeners.set("theme_changed", (data) => {
    setScheme(data.theme_params);
    onScheme();
  });
  listeners.set("viewport_changed", (data) => {
    if (data.is_state_stable && data.height) root.style.setProperty("--stable-height", `${Number(data.height)}px`);
  });
  listeners.set("fullscreen_changed", (data) => {
    fullscreen = Boolean(data.is_fullscreen);
  });
  listeners.set("safe_area_changed", (data) => setInsets("device", data));
  listeners.set("content_safe_area_changed", (data) => setInsets("client", data));
  listeners.set("back_button_pressed", onBack);
  setScheme(parse(launch.get("tgWebAppThemeParams")));

  if (framed) post("iframe_ready", { reload_supported: false });
  post("web_app_request_theme");
  post("web_app_request_viewport");
  if (since(8)) post("web_app_request_safe_area");
  if (since(8)) post("web_app_request_content_safe_area");
  // Otherwise a sweep down a pile would minimise the table.
  if (since(7, 7)) post("web_app_setup_swipe_behavior", { allow_vertical_swipe: false });
  post("web_app_expand");
  post("web_app_ready");
}

/** Colours Telegram's own frame. `color` is #rrggbb. */
export function paint(/** @type {string} */ color) {
  if (since(6, 9)) post("web_app_set_header_color", { color });
  if (since(6, 1)) post("web_app_set_background_color", { color });
  if (since(7, 10)) post("web_app_set_bottom_bar_color", { color });
}

let backShown = false;

export function showBack(/** @type {boolean} */ shown) {
  if (shown !== backShown && since(6, 1)) post("web_app_setup_back_button", { is_visible: shown });
  backShown = shown;
}

/** @param {"selection" | "light" | "medium" | "heavy" | "success" | "warning" | "error"} kind */
export function vibrate(kind) {
  if (!since(6, 1)) return;
  const name = "web_app_trigger_haptic_feedback";
  if (kind === "selection") post(name, { type: "selection_change" });
  else if (["light", "medium", "heavy"].includes(kind)) post(name, { type: "impact", impact_style: kind });
  else post(name, { type: "notification", notification_type: kind });
}

export function openLink(/** @type {string} */ link) {
  const { hostname, pathname, search } = new URL(link);
  if (hostname === "t.me") post("web_app_open_tg_link", { path_full: pathname + search });
}

export const hasFullscreen = since(8);
export const isFullscreen = () => fullscreen;
export const setFullscreen = (/** @type {boolean} */ on) =>
  post(on ? "web_app_request_fullscreen" : "web_app_exit_fullscreen");
export const close = () => post("web_app_close", {});
