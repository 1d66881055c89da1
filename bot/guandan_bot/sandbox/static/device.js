// The phone that Mini Apps run on: light or dark, upright or sideways.
import { address, keep } from "./address.js";

// Each of a theme's colours, light and then dark.
const COLOURS = {
  bg_color: ["#ffffff", "#212121"],
  secondary_bg_color: ["#f4f4f5", "#0f0f0f"],
  header_bg_color: ["#ffffff", "#212121"],
  section_bg_color: ["#ffffff", "#212121"],
  text_color: ["#000000", "#ffffff"],
  hint_color: ["#707579", "#aaaaaa"],
  subtitle_text_color: ["#707579", "#aaaaaa"],
  section_header_text_color: ["#707579", "#aaaaaa"],
  link_color: ["#3390ec", "#8774e1"],
  accent_text_color: ["#3390ec", "#8774e1"],
  button_color: ["#3390ec", "#8774e1"],
  button_text_color: ["#ffffff", "#ffffff"],
  destructive_text_color: ["#df3f40", "#ff595a"],
};

export const NO_INSETS = { top: 0, bottom: 0, left: 0, right: 0 };

export function isDark() {
  return address.has("theme") ? address.get("theme") === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
}

export const isSideways = () => address.get("held") === "sideways";

export const switchTheme = () => keep("theme", isDark() ? "light" : "dark");

export const turn = () => keep("held", isSideways() ? "upright" : "sideways");

/** @returns {Record<string, string>} */
export function theme() {
  return Object.fromEntries(Object.entries(COLOURS).map(([name, pair]) => [name, String(pair[Number(isDark())])]));
}

/**
 * What the notch and the home bar take from a full screen.
 * @param {boolean} wide
 */
export const insets = (wide) =>
  wide ? { top: 0, bottom: 21, left: 47, right: 47 } : { ...NO_INSETS, top: 47, bottom: 34 };
