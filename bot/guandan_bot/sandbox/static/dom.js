// Making and finding elements. Every name and text goes in as a text node, never as HTML.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
export function element(tag, className = "", ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

/**
 * @param {string} className
 * @param {() => unknown} onclick
 * @param {...(Node | string)} children
 */
export function control(className, onclick, ...children) {
  const button = element("button", className, ...children);
  button.type = "button";
  button.onclick = onclick;
  return button;
}

/**
 * @param {string} selector
 * @param {ParentNode} root
 */
export function find(selector, root = document) {
  const node = root.querySelector(selector);
  if (!(node instanceof HTMLElement)) throw new Error(`The page has no ${selector}`);
  return node;
}

/** @param {string} template */
export const copyOf = (template) => /** @type {HTMLTemplateElement} */ (find(template)).content.cloneNode(true);

/** @type {WeakMap<Element, string>} */
const drawn = new WeakMap();

/**
 * Replace a node's children, unless they were made from an equal value.
 * @param {Element} node
 * @param {unknown} value
 * @param {() => Node[]} children
 */
export function redraw(node, value, children) {
  const signature = JSON.stringify(value);
  if (drawn.get(node) === signature) return;
  drawn.set(node, signature);
  node.replaceChildren(...children());
}
