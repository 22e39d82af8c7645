// The page as Markdown, for reading.

// Marks that no page can write, since they are removed from its text.
const FRAME_MARK = "\u0001";
const KEPT_SPACE = "\u0002";
const KEPT_LINE = "\u0003";

/** @param {string} text */
const unmarked = (text) => text.replace(/[\u0001-\u0003]/g, "");

/** @param {string} text */
const paragraph = (text) => `\n\n${text}\n\n`;

/** @param {string} text */
const tidy = (text) => text.replace(/ +/g, " ").replace(/ ?\n ?/g, "\n").replace(/\n{3,}/g, "\n\n").trim();

/** Puts marks round text, leaving its outer spaces outside them. @param {string} text @param {string} before @param {string} after */
const surround = (text, before, after) =>
  text.trim() ? (/^\s/.test(text) ? " " : "") + before + squeeze(text) + after + (/\s$/.test(text) ? " " : "") : text;

/** @param {string} url */
const linkTarget = (url) => url.replaceAll("(", "%28").replaceAll(")", "%29");

/** @param {Node} node @param {CSSStyleDeclaration} around its parent's style @returns {string} */
function toMarkdown(node, around) {
  if (node instanceof Text) {
    if (around.visibility !== "visible") return "";
    const text = unmarked(node.data);
    return around.whiteSpaceCollapse === "collapse" ? text.replace(/\s+/g, " ") : text;
  }
  if (!(node instanceof Element) || UNRENDERED.has(node.localName)) return "";
  const style = getComputedStyle(node);
  if (style.display === "none" || style.contentVisibility === "hidden") return "";
  if (isFrame(node)) return paragraph(FRAME_MARK + numberOf(node) + FRAME_MARK);
  if (isSecret(node)) return "";
  const code = node.matches(".cm-content") ? textIn(node) : codeDrawnIn(node);
  if (code !== null) return fenced(code);
  const rows = drawnRows(node).map(({ cells }) => cells.map((cell) => cellToMarkdown(cell, style)));
  if (rows.length) return paragraph(rowsToMarkdown(rows)) + besideRows(node).map((child) => toMarkdown(child, style)).join("");
  if (isTextField(node) || node instanceof HTMLSelectElement) return ` ${unmarked(valueShown(node))} `;
  if (node instanceof HTMLTableElement && node.rows.length > 1 && !node.querySelector("table, iframe")) {
    return paragraph(tableToMarkdown(node));
  }

  const inner = () => drawnChildren(node).map((child) => toMarkdown(child, style)).join("");
  switch (node.localName) {
    case "h1": case "h2": case "h3": case "h4": case "h5": case "h6":
      return paragraph(surround(inner(), "#".repeat(Number(node.localName[1])) + " ", ""));
    case "p":
      return paragraph(inner());
    case "br":
      return "\n";
    case "hr":
      return paragraph("---");
    case "b": case "strong":
      return surround(inner(), "**", "**");
    case "i": case "em":
      return surround(inner(), "*", "*");
    case "s": case "del":
      return surround(inner(), "~~", "~~");
    case "code":
      return surround(inner(), "`", "`");
    case "pre":
      return fenced(/** @type {HTMLElement} */ (node).innerText);
    case "blockquote":
      return paragraph(tidy(inner()).replace(/^|(?<=[\n\u0003])/g, "> "));
    case "ul": case "ol":
      return paragraph(inner().replace(/\n\s*\n/g, "\n"));
    case "li": {
      const list = node.parentElement;
      const marker = list instanceof HTMLOListElement ? `${list.start + [...list.children].indexOf(node)}. ` : "- ";
      const text = tidy(inner()).replace(/\n+|\u0003/g, (end) => end[0] + KEPT_SPACE.repeat(marker.length));
      return text && `\n${marker}${text}\n`;
    }
    case "img": {
      const { alt, src } = /** @type {HTMLImageElement} */ (node);
      return alt ? `![${squeeze(unmarked(alt))}](${src.startsWith("data:") ? "" : linkTarget(src)})` : "";
    }
    case "input":
      return checkedState(node) === null ? ` ${unmarked(nativeName(node, true))} ` : checkedState(node) === true ? " [x] " : " [ ] ";
    case "a":
      if (node instanceof HTMLAnchorElement && /^(https?|mailto|file):/.test(node.href)) {
        return surround(inner(), "[", `](${linkTarget(node.href)})`);
      }
  }
  if (style.display === "inline" || style.display === "contents") return inner();
  return style.display.startsWith("inline") ? ` ${inner()} ` : `\n${inner()}\n`;
}

/** @param {Element} box @returns {string | null} the text of the code editor that box is */
function codeDrawnIn(box) {
  const sink = box.matches(".overflow-guard, .CodeMirror, .ace_editor") && descendants(box).find(isKeySink);
  return sink ? drawnText(sink) : null;
}

/** @param {string} text */
function fenced(text) {
  const code = unmarked(text).trimEnd();
  const fence = "`".repeat(Math.max(2, ...(code.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  return paragraph([fence, code.replaceAll(" ", KEPT_SPACE).replaceAll("\n", KEPT_LINE), fence].join(KEPT_LINE));
}

/** @param {Element} cell @param {CSSStyleDeclaration} style */
const cellToMarkdown = (cell, style) => squeeze(toMarkdown(cell, style)).replaceAll(KEPT_LINE, " ").replaceAll("|", "\\|");

/** @param {string[][]} rows the first holds the headings */
function rowsToMarkdown([headings = [], ...rows]) {
  const width = rows.reduce((widest, cells) => Math.max(widest, cells.length), headings.length);
  const line = (/** @type {string[]} */ cells) => `| ${Array.from({ length: width }, (_, i) => cells[i] ?? "").join(" | ")} |`;
  return [headings, Array(width).fill("---"), ...rows].map(line).join("\n");
}

/** @param {HTMLTableElement} table */
function tableToMarkdown(table) {
  const style = getComputedStyle(table);
  const textsIn = (/** @type {HTMLTableRowElement} */ row) =>
    [...row.cells].filter((cell) => cell.checkVisibility())
      .flatMap((cell) => [cellToMarkdown(cell, style), ...Array(cell.colSpan - 1).fill("")]);
  const rows = [...table.rows].map(textsIn).filter((cells) => cells.length);
  return (table.caption ? paragraph(toMarkdown(table.caption, style)) : "") + rowsToMarkdown(rows);
}

/** @param {{id?: number}} request @returns {Line[]} a line with an id stands for that frame's content */
function markdown({ id }) {
  const root = id ? elementOf(id) : rootElement();
  const text = tidy(toMarkdown(root, getComputedStyle(root))).replaceAll(KEPT_SPACE, " ").replaceAll(KEPT_LINE, "\n");
  return text.split(FRAME_MARK).flatMap((part, i) =>
    i % 2 ? { depth: 0, head: "", tail: "", id: Number(part) } : part.split("\n").map((head) => ({ depth: 0, head, tail: "", id: 0 })),
  );
}

/** All the text that shows under node, for searching. @param {Node} node @returns {string} */
function plainText(node, visible = true) {
  if (node instanceof Text) return visible ? node.data : "";
  if (!(node instanceof Element) || UNRENDERED.has(node.localName) || isSecret(node)) return "";
  const { display, visibility } = getComputedStyle(node);
  if (display === "none") return "";
  const own = isTextField(node) ? node.value : node instanceof HTMLInputElement ? nativeName(node, true) : undefined;
  const text = own ?? childrenOf(node).map((child) => plainText(child, visibility === "visible")).join("");
  return (display === "inline" && node.localName !== "br") || display === "contents" ? text : ` ${text} `;
}

/** @param {{text: string}} request */
const showsText = ({ text }) => squeeze(plainText(rootElement())).toLowerCase().includes(squeeze(text).toLowerCase());
