// What the showcase asks of the page. examples/showcase/browser.rs is the other side.

const LARGEST_FILE_MB = 100;
const NOTICE_MS = 5000;

const [canvas, cover, notice, input] = ["showcase", "cover", "notice", "file"].map((id) => document.getElementById(id));
let chosenFile, noticeTimer;

export const parameter = (name) => new URLSearchParams(location.search).get(name);
export const isTouchScreen = () => matchMedia("(pointer: coarse)").matches;
export const print = (line) => console.log(line);

export function reveal() {
  cover.hidden = true;
  canvas.focus({ preventScroll: true });
}

// Keeps the address fit to share.
export function sceneOpened(name) {
  const address = new URL(location);
  address.searchParams.set("scene", name);
  if (address.href !== location.href) history.replaceState(null, "", address);
}

export function notify(text) {
  [notice.textContent, notice.hidden] = [text, false];
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => (notice.hidden = true), NOTICE_MS);
}

export async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    notify("The code is copied.");
  } catch {
    // Browsers keep the clipboard from pages that are served over plain HTTP.
    prompt("Copy the code from here:", text);
  }
}

export const chooseFile = () => input.click();

export function takeFile() {
  const file = chosenFile;
  chosenFile = undefined;
  return file;
}

async function read(file) {
  if (!file) return;
  try {
    if (file.size > LARGEST_FILE_MB * 1e6) throw new Error(`it is larger than ${LARGEST_FILE_MB} MB`);
    chosenFile = { name: file.name, bytes: new Uint8Array(await file.arrayBuffer()) };
  } catch (error) {
    chosenFile = { name: file.name, problem: error.message };
  }
}

input.addEventListener("change", () => {
  read(input.files[0]);
  input.value = ""; // So that the same file can be chosen again.
});
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  read(event.dataTransfer.files[0]);
});
// The scenes use the right button, and the wheel must not scroll a page that embeds this one.
for (const type of ["contextmenu", "wheel"]) {
  canvas.addEventListener(type, (event) => event.preventDefault(), { passive: false });
}
// Tab goes from control to control, and not out of the canvas at every press. Shift+Tab still leaves it.
canvas.addEventListener("keydown", (event) => event.key === "Tab" && !event.shiftKey && event.preventDefault());
