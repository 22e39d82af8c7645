
/** @param {Drawing} drawing */
function drawingButton(drawing) {
  const button = element("button", { type: "button", class: "link" }, drawing.fileName);
  button.onclick = () => showDrawing(drawing);
  return button;
}

/** Each sheet is a picture, in which no script runs. @param {Base64} packed @param {number} index */
async function sheetPicture(packed, index) {
  const svg = new TextDecoder().decode(await inflate(packed));
  return element("img", { alt: `Sheet ${index + 1}`, src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
}

/** @param {Drawing} drawing */
async function showDrawing({ fileName, sheets, doubts }) {
  const pane = byId("sheets");
  const zoom = control("magnify");
  byId("drawing-name").textContent = fileName;
  byId("drawing-doubts").textContent = doubts.join(" ");
  pane.replaceChildren(...await Promise.all(sheets.map(sheetPicture)));
  zoom.oninput = () => {
    const middle = [(pane.scrollLeft + pane.clientWidth / 2) / pane.scrollWidth, (pane.scrollTop + pane.clientHeight / 2) / pane.scrollHeight];
    pane.style.setProperty("--zoom", zoom.value);
    pane.scrollTo(middle[0] * pane.scrollWidth - pane.clientWidth / 2, middle[1] * pane.scrollHeight - pane.clientHeight / 2);
  };
  pane.style.setProperty("--zoom", zoom.value = "1");
  /** @type {HTMLDialogElement} */ (byId("drawing")).showModal();
}
