const heading = /** @type {HTMLElement} */ (document.querySelector("h1"));
const note = /** @type {HTMLElement} */ (document.querySelector("p"));
const picture = /** @type {HTMLImageElement} */ (document.querySelector("img"));
const events = new EventSource("pictures");

/** @param {string} name @param {(content: string) => void} handle */
const on = (name, handle) => events.addEventListener(name, (event) => handle(JSON.parse(event.data)));

/** @param {string} why */
function end(why) {
  events.close();
  note.textContent = why;
  document.body.className = "ended";
}

on("title", (title) => (heading.textContent = document.title = title));
on("picture", (address) => {
  Object.assign(picture, { src: address, hidden: false });
  note.textContent = "Live. Clicks and keys here do nothing.";
});
on("end", end);
events.onerror = () => end("The view has ended.");

export {};
