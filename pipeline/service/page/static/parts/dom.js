// @ts-nocheck
// Making elements. A string only ever becomes a text node, so a player's name cannot become markup.

const SVG = "http://www.w3.org/2000/svg";

/** `h("a.button", { href, onclick }, "Text", children)`. Whatever is false, null or undefined is left out. */
export const h = (name, ...content) => build((tag) => document.createElement(tag), name, content);

/** The same for SVG. */
export const s = (name, ...content) => build((tag) => document.createElementNS(SVG, tag), name, content);

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(isGiven));
  return element;
}

const isGiven = (value) => value !== false && value !== null && value !== undefined;

function build(create, name, content) {
  const [tag, ...classes] = name.split(".");
  const element = create(tag);
  const attributes = content[0]?.constructor === Object ? content.shift() : {};
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else if (isGiven(value)) element.setAttribute(key, value === true ? "" : value);
  }
  if (classes.length) element.classList.add(...classes);
  return fill(element, content);
}
