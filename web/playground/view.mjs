// Builds elements from what the server sends. Its text only ever becomes text nodes.

/** @typedef {{kind: string, name: string | null, ofType: TypeRef | null}} TypeRef */
/** @typedef {{name: string, description: string | null, type: TypeRef, args: Field[]}} Field */
/** @typedef {{name: string, fields: Field[] | null, enumValues: {name: string}[] | null}} Type */

export const SCHEMA_QUERY = `{ __schema { types {
  name enumValues { name } fields { name description type { ...Ref } args { name type { ...Ref } } }
} } }
fragment Ref on __Type { ${"kind name ofType { ".repeat(5)} kind name ${"} ".repeat(5)} }`;

const ROOTS = ["Query", "Mutation", "Subscription"];

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/**
 * Indented JSON in colour, with each list of plain values on one line.
 * @param {unknown} value
 * @returns {DocumentFragment}
 */
export function json(value, indent = "\n") {
  const out = new DocumentFragment();
  if (value === null || typeof value !== "object") {
    const className = typeof value === "string" ? "string" : "number";
    out.append(element("span", { className }, JSON.stringify(value)));
    return out;
  }
  const isList = Array.isArray(value);
  const isFlat = isList && value.every((item) => typeof item !== "object");
  out.append(isList ? "[" : "{");
  for (const [index, [key, item]] of Object.entries(value).entries()) {
    if (index > 0) out.append(isFlat ? ", " : ",");
    if (!isFlat) out.append(`${indent}  `);
    if (!isList) out.append(element("span", { className: "key" }, JSON.stringify(key)), ": ");
    out.append(json(item, `${indent}  `));
  }
  out.append(isFlat ? "" : indent, isList ? "]" : "}");
  return out;
}

/**
 * @param {string[][]} tubes
 * @param {number} capacity
 */
export function board(tubes, capacity) {
  const layer = (/** @type {string} */ color) => {
    const made = element("div", { title: color });
    // A name that is no CSS colour is ignored, and leaves the grey.
    made.style.backgroundColor = "gray";
    made.style.backgroundColor = color;
    made.style.height = `${100 / capacity}%`;
    return made;
  };
  return tubes.map((tube, index) =>
    element("figure", {}, element("div", { className: "tube" }, ...tube.map(layer)), `${index + 1}`),
  );
}

/** @param {Type[]} types */
export function schema(types) {
  const rank = (/** @type {Type} */ { name }) => (ROOTS.includes(name) ? ROOTS.indexOf(name) : ROOTS.length);
  const own = types.filter(
    ({ name, fields, enumValues }) => !name.startsWith("__") && (fields || enumValues),
  );
  const names = own.map(({ name }) => name);

  /** @type {(type: TypeRef) => (Node | string)[]} */
  const reference = ({ kind, name, ofType }) => {
    if (ofType) return kind === "LIST" ? ["[", ...reference(ofType), "]"] : [...reference(ofType), "!"];
    const text = name ?? "";
    // The target lies inside the type's <details>, so that going there opens it.
    if (names.includes(text)) return [element("a", { href: `#type-${text}` }, text)];
    return [element("span", { className: "number" }, text)];
  };
  const field = (/** @type {Field} */ { name, description, type, args }) => {
    const list = args.flatMap((arg, index) => [index ? ", " : "(", `${arg.name}: `, ...reference(arg.type)]);
    const about = element("p", {}, description ?? "");
    return element("div", {}, name, ...list, args.length ? "): " : ": ", ...reference(type), about);
  };
  return own
    .toSorted((a, b) => rank(a) - rank(b))
    .map(({ name, fields, enumValues }) =>
      element(
        "details",
        { open: ROOTS.includes(name) },
        element("summary", {}, name),
        element("span", { id: `type-${name}` }),
        ...(fields ?? []).map(field),
        ...(enumValues ?? []).map((value) => element("div", {}, value.name)),
      ),
    );
}
