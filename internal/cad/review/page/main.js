
/** @type {Viewer | undefined} */
let viewer;
let measuring = false;

/** @param {HTMLElement | null} source @param {string} label @param {Showable} showable */
function select(source, label, showable) {
  document.querySelector("[aria-current=true]")?.removeAttribute("aria-current");
  source?.setAttribute("aria-current", "true");
  byId("selection").textContent = source && !showable.parts.length ? `${label} has no shape to show` : label;
  showCard(source ? review.rows[bomLines.indexOf(source)] : undefined);
  if (!viewer) return;
  measuring = false;
  viewer.marked = [];
  viewer.show(showable);
}

const clearSelection = () => select(null, "", { parts: [] });

/** @param {number[]} parts */
function selectParts(parts) {
  const line = bomLines[review.rows.findIndex((row) => parts.length && parts.every((i) => row.parts.includes(i)))];
  select(line ?? null, parts.length > 1 ? counted(parts.length, "instance") : review.parts[parts[0]]?.name ?? "", { parts });
  if (!line) return;
  tabs[0].click();
  line.scrollIntoView({ block: "nearest" });
}

/** @param {Viewer} view @param {Hit} [hit] */
function measure(view, hit) {
  view.marked = hit ? [...view.marked.length === 1 ? view.marked : [], hit] : [];
  const faces = view.marked.flatMap(({ part, face }) => {
    const { shape, matrix } = review.parts[part];
    const own = review.shapes[shape].faces[face];
    return own ? [{ ...own, point: place(matrix, own.point), direction: turned(matrix, own.direction) }] : [];
  });
  const shape = hit ? review.parts[hit.part].shape : 0;
  byId("selection").textContent = !hit ? "Pick a face to measure."
    : faces.length === 2 ? describePair(faces[0], faces[1]) : describeFace(review.shapes[shape], view.meshes[shape], hit.face);
  view.redraw();
}

/** @param {Viewer} view */
function setSection(view) {
  const [axis, side] = control("section").value.split(",").map(Number);
  const [low, high] = view.ranges[axis];
  view.section = side ? { axis, side, at: low + (high - low) * control("depth").valueAsNumber } : null;
  view.redraw();
}

/** @param {Viewer} view */
function connectTools(view) {
  /** @type {Record<string, () => void>} */
  const tools = {
    fit: () => view.fit(),
    reset: () => { clearSelection(); view.reset(); },
    hide: () => { view.shown.parts.forEach((i) => view.hidden.add(i)); clearSelection(); },
    "show-all": () => { view.hidden.clear(); clearSelection(); },
    isolate: () => { view.isolated = !view.isolated && view.shown.parts.length > 0; view.fit(); },
    "stand-up": () => { view.camera.up = (view.camera.up + 1) % 3; view.fit(); },
    measure: () => { const on = !measuring; clearSelection(); if ((measuring = on)) measure(view); },
  };
  for (const [id, act] of Object.entries(tools)) byId(id).onclick = act;
  byId("views").append(...Object.keys(standardViews).map((name) => element("option", {}, name)));
  byId("views").onchange = () => {
    [view.camera.yaw, view.camera.pitch] = standardViews[control("views").value];
    view.fit();
  };
  byId("explode").oninput = () => { view.exploded = control("explode").valueAsNumber; view.redraw(); };
  byId("section").onchange = byId("depth").oninput = () => setSection(view);
  addEventListener("keydown", (event) => {
    if (document.querySelector("dialog[open]")) return;
    if (event.key === "Escape") clearSelection();
    else if (event.target !== search && !event.ctrlKey && !event.metaKey) tools[{ f: "fit", h: "hide", r: "reset" }[event.key] ?? ""]?.();
  });
}

/** Makes the tools show the view's state. @param {Viewer} view */
function showState(view) {
  const { section, camera } = view;
  const isShown = (/** @type {number[]} */ [yaw, pitch]) => Math.hypot(yaw - camera.yaw, pitch - camera.pitch) < 1e-3;
  control("views").value = Object.keys(standardViews).find((name) => isShown(standardViews[name])) ?? "";
  byId("isolate").ariaPressed = String(view.isolated);
  byId("measure").ariaPressed = String(measuring);
  control("explode").valueAsNumber = view.exploded;
  control("section").value = section ? `${section.axis},${section.side}` : "0,0";
  byId("depth").hidden = !section;
  if (section) {
    const [low, high] = view.ranges[section.axis];
    control("depth").valueAsNumber = (section.at - low) / (high - low);
  }
}

/** @param {Viewer} view */
function addressOf({ camera, shown, hidden, section, exploded, isolated }) {
  const numbers = [camera.yaw, camera.pitch, camera.up, camera.reach, ...camera.target, exploded, Number(isolated)];
  const lists = { view: numbers, parts: shown.parts, hidden: [...hidden], section: section ? [section.axis, section.side, section.at] : [] };
  return `#${Object.entries(lists).map(([name, list]) => `${name}=${list.map((n) => Number(n.toFixed(4)))}`).join("&")}`;
}

/** Anyone can write an address, so only numbers in their ranges are taken from it. @param {Viewer} view */
function followAddress(view) {
  const address = new URLSearchParams(location.hash.slice(1));
  const list = (/** @type {string} */ name) => (address.get(name) || "none").split(",").map(Number).filter(Number.isFinite);
  const [yaw, pitch, up, reach, x, y, z, exploded, isolated] = list("view");
  const [axis, side, at] = list("section");
  if (isolated === undefined || !unitAxes[up] || reach <= 0) return;
  selectParts(list("parts").filter((i) => review.parts[i]));
  const section = unitAxes[axis] && at !== undefined ? { axis, side: side < 0 ? -1 : 1, at } : null;
  Object.assign(view, { hidden: new Set(list("hidden")), exploded: clamp(exploded, 0, 1), isolated: isolated === 1, section });
  Object.assign(view.camera, { yaw, pitch, up, reach, target: [x, y, z] });
}

async function startViewer() {
  const canvas = /** @type {HTMLCanvasElement} */ (byId("view"));
  if (review.still) byId("stage").prepend(element("img", { id: "still", alt: review.title, src: `data:image/png;base64,${review.still}` }));
  const gl = review.parts.length && "DecompressionStream" in window ? canvas.getContext("webgl2", { stencil: true, preserveDrawingBuffer: true }) : null;
  if (!gl) {
    canvas.remove();
    byId("tools").replaceChildren(review.still ? "This browser cannot draw in 3D, so the view does not move." : "No part has a shape to show.");
    return;
  }
  const view = viewer = new Viewer(canvas, gl, review, await unpack(review));
  const showStill = (/** @type {boolean} */ still) => byId("stage").classList.toggle("moving", !still);
  canvas.addEventListener("webglcontextlost", () => showStill(true));
  let timer = 0;
  view.onPaint = (finished) => {
    if (finished) showStill(gl.isContextLost());
    showState(view);
    clearTimeout(timer); // browsers limit how often the address may change
    timer = setTimeout(() => history.replaceState(null, "", addressOf(view)), 150);
  };
  listenForGestures(view, (hit) => (measuring ? measure(view, hit) : selectParts(hit ? [hit.part] : [])));
  connectTools(view);
  followAddress(view);
  addEventListener("hashchange", () => followAddress(view));
}

showHeader();
addTab("Parts", null, bomPanel());
if (review.parts.length > 1) addTab("Tree", null, treePanel());
addTab("Mass", null, massPanel());
addTab("Clashes", realClashes || null, clashPanel());
addTab("Findings", review.findings.length || null, findingsPanel());
if (review.earlier) addTab("Changes", review.changes.length || null, changesPanel());
tabs[0].click();
if (review.notDrawn.length) byId("incomplete").textContent = `Incomplete: ${counted(instancesIn(review.notDrawn), "instance")} cannot be shown.`;
addEventListener("beforeprint", () => document.querySelectorAll(".files").forEach((list) => list.setAttribute("open", "")));
startViewer();
