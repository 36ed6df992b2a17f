/** Builds elements. A string always becomes a text node, so nothing that a user wrote can become markup. */

/** @typedef {Node | string | number | false | null | undefined} Child */
/** @typedef {Record<string, unknown>} Attributes */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
export function h(tag, attributes = {}, ...children) {
  return fill(dress(document.createElement(tag), attributes), ...children);
}

/** @param {string} tag @param {Attributes} attributes @param {(Child | Child[])[]} children */
export function svg(tag, attributes = {}, ...children) {
  return fill(dress(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes), ...children);
}

/** @template {Element} E @param {E} element @param {(Child | Child[])[]} children */
export function fill(element, ...children) {
  const present = children.flat().filter((child) => child || child === 0);
  element.replaceChildren(...present.map((child) => (child instanceof Node ? child : String(child))));
  return element;
}

/** @template {HTMLElement | SVGElement} E @param {E} element @param {Attributes} attributes */
function dress(element, { style = {}, ...attributes }) {
  // The content security policy forbids the attribute, but not the property.
  for (const [name, value] of Object.entries(style ?? {})) element.style.setProperty(name, String(value));
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), (event) => value(event));
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value != null) element.setAttribute(name, String(value));
  }
  return element;
}

/** Gives a shape the role and the keys of a button. @param {() => void} press @param {string[]} keys */
export function pressable(press, keys = ["Enter", " "]) {
  /** @param {KeyboardEvent} event */
  const onkeydown = (event) => {
    if (!keys.includes(event.key)) return;
    event.preventDefault();
    press();
  };
  return { role: "button", tabindex: 0, onclick: press, onkeydown };
}

export function prefersStillness() {
  return matchMedia("(prefers-reduced-motion: reduce)").matches;
}

/**
 * @param {Element} element
 * @param {Keyframe[] | PropertyIndexedKeyframes} frames
 * @param {number} duration
 * @param {KeyframeAnimationOptions} options
 */
export function tween(element, frames, duration, options = {}) {
  const timing = { duration, easing: "ease-in-out", ...options };
  return element.animate(frames, prefersStillness() ? { duration: 0 } : { fill: "backwards", ...timing });
}
