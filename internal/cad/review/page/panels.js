
function massPanel() {
  const lines = [...review.masses].sort((a, b) => b.kg - a.kg);
  const leftOut = instancesIn(review.massLeftOut);
  const known = lines.length ? ` The others weigh ${mass(review.massKg)}.` : "";
  return [
    leftOut ? remark(`The total is unknown, since no mass is known for ${counted(leftOut, "instance")}.${known}`, "doubt")
      : remark(`${mass(review.massKg)} in all.`),
    ...lines.map((line) => choosing(element("div", { class: "entry share" },
      element("span", {}, `${line.instances} × ${line.name}`,
        element("small", { class: "doubt" }, line.given ? " mass was given" : line.assumed ? " density is assumed" : "")),
      element("div", { class: "bar", style: `width: ${100 * line.kg / lines[0].kg}%` }),
      element("span", { class: "figure" }, `${mass(line.kg)} · ${Math.round(100 * line.kg / review.massKg)}%`)), line.name, line)),
    ...omitted("Left out", review.massLeftOut),
  ];
}

/** Each pick of the line steps to the next place where the clash repeats. @param {Clash} clash */
function clashLine({ names, places, thread, volumeMm3 }) {
  const depth = Math.min(...plus(places[0].box[1], places[0].box[0], -1));
  const details = `At most ${figure(depth)} mm deep.${places.length > 1 ? " Pick again for the next place." : ""}`;
  const text = [element("b", {}, names[0]), " and ", element("b", {}, names[1]), element("div", { class: "quiet" }, details)];
  const times = places.length > 1 ? `${places.length} × ` : "";
  const line = entry(thread ? "Likely thread" : "Clash", thread ? "quiet" : "bad", text, `${times}${figure(volumeMm3)} mm³`);
  let at = 0;
  return pickable(line, () => {
    at = line.hasAttribute("aria-current") ? at + 1 : 0;
    const which = places.length > 1 ? `, ${at + 1} of ${places.length}` : "";
    if (at === places.length) clearSelection();
    else select(line, `${names[0]} (blue) and ${names[1]} (green) overlap in red${which}`, places[at]);
  });
}

function clashPanel() {
  const unchecked = instancesIn(review.unchecked);
  const lines = review.clashes.map(clashLine);
  if (unchecked) lines.unshift(remark(`${counted(unchecked, "instance")} could not be checked, so there may be more clashes.`, "doubt"));
  else if (!lines.length) lines.push(remark("No two parts overlap.", "good"));
  return [...lines, ...omitted("Not checked", review.unchecked)];
}

function findingsPanel() {
  if (!review.findings.length) return [remark("Nothing was found.", "good")];
  return review.findings.flatMap((finding) => {
    const { files } = finding;
    const subject = files.length > 1 ? `Each of ${files.length} files` : files[0];
    const text = subject ? [element("b", {}, subject), ` ${finding.text}`] : [finding.text];
    const line = finding.severity === "error" ? entry("Error", "bad", text) : entry("Warning", "doubt", text);
    const list = element("details", { class: "files" },
      element("summary", {}, "Which files"), element("ul", {}, ...files.map((name) => element("li", {}, name))));
    return [finding.parts.length ? choosing(line, `${subject} ${finding.text}`, finding) : line, ...files.length > 1 ? [list] : []];
  });
}

/** @param {Change} change @returns {string} */
function wordingOf({ kind, detail = "", before, after }) {
  const fromTo = `from ${before ?? "none"} to ${after ?? "none"}`;
  if (["feature", "dimension", "equation", "mate"].includes(kind)) {
    return before === null ? `${detail} is new: ${after}.` : after === null ? `${detail} is gone: ${before}.` : `${detail} went ${fromTo}.`;
  }
  return {
    added: `${after} added. ${detail}`, removed: `${before} removed. ${detail}`,
    unrevised: `Its shape has changed, and its revision is still ${after ?? "not set"}.`,
    quantity: `The quantity went ${fromTo}.`, geometry: `Its shape went ${fromTo}.`, material: `Its material went ${fromTo}.`,
    mass: `Its mass went ${fromTo} kg.`, moved: detail.startsWith("to ") ? `It went ${fromTo}.` : `${detail}.`,
  }[kind] ?? `Its ${detail} went ${fromTo}.`;
}

function changesPanel() {
  const lines = review.changes.map((change) => {
    const text = [element("b", {}, change.partNumber), element("div", { class: "quiet" }, wordingOf(change))];
    const tone = { unrevised: "bad", removed: "bad", added: "good" }[change.kind] ?? "quiet";
    const line = entry(change.kind[0].toUpperCase() + change.kind.slice(1), tone, text);
    const legend = change.parts.some((i) => review.parts[i].earlier) ? ", with the earlier revision in blue" : "";
    return change.parts.length ? choosing(line, change.partNumber + legend, change) : line;
  });
  return [
    remark(`${lines.length ? "Changes" : "No change was found"} since ${review.earlier}.`), ...lines,
    ...(review.notCompared.length ? [element("h2", {}, "Not compared"), ...review.notCompared.map((text) => remark(text))] : []),
  ];
}

function showHeader() {
  document.title = `${review.title}: design review`;
  byId("title").textContent = review.title;
  byId("subtitle").textContent = review.subtitle;
  const errors = review.findings.filter((finding) => finding.severity === "error").length;
  const partial = review.unchecked.length > 0;
  for (const [name, value, tone] of [
    ["Parts", String(review.rows.length), ""],
    ["Instances", String(review.instanceCount), ""],
    review.massLeftOut.length ? ["Mass", review.massKg ? `over ${mass(review.massKg)}` : "unknown", "doubt"]
      : ["Mass", (review.masses.some((line) => line.assumed) ? "about " : "") + mass(review.massKg), ""],
    realClashes ? ["Clashes", `${realClashes}${partial ? " or more" : ""}`, "bad"] : partial ? ["Clashes", "unknown", "doubt"] : ["Clashes", "none", "good"],
    ["Errors", String(errors || "none"), errors ? "bad" : review.missingFiles ? "" : "good"],
    ...review.missingFiles ? [["Missing files", String(review.missingFiles), "doubt"]] : [],
  ]) byId("figures").append(element("div", {}, element("dt", {}, name), element("dd", { class: tone }, value)));
}

const realClashes = review.clashes.reduce((sum, clash) => sum + (clash.thread ? 0 : clash.places.length), 0);
