/**
 * Turns the value of a caller's script, which is `this`, into JSON. It runs in the page's own
 * world, and keeps what JSON.stringify would lose or choke on.
 * @this {unknown}
 * @returns {Promise<string>}
 */
async function serialize() {
  "use strict";
  /** @param {any} value @param {object[]} enclosing @returns {unknown} */
  const plain = (value, enclosing) => {
    if (typeof value === "bigint" || typeof value === "symbol" || typeof value === "function") return String(value);
    if (typeof value === "number" && !Number.isFinite(value)) return String(value);
    if (value === null || typeof value !== "object") return value;
    if (enclosing.includes(value)) return "[circular]";
    if (value === globalThis) return "[window]";
    if (value instanceof Element) return /** @type {Element} */ (value.cloneNode()).outerHTML;
    if (value instanceof Node) return value.nodeValue ?? value.nodeName;
    if (value instanceof Error || value instanceof RegExp) return String(value);
    const inner = (/** @type {unknown} */ member) => plain(member, [...enclosing, value]);
    if (typeof value.toJSON === "function" && !Array.isArray(value)) return inner(value.toJSON());
    if (!(value instanceof Map) && Symbol.iterator in value) return Array.from(value, inner);
    const members = value instanceof Map ? [...value] : Object.entries(value);
    return Object.fromEntries(members.map(([key, member]) => [String(key), inner(member)]));
  };
  return JSON.stringify(plain(await this, [])) ?? "null";
}
