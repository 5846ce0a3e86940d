// Downloads and starts the showcase, and says so if that cannot be done. `giveUp` is in index.html.

import start from "./showcase.js";

const [progress, status] = ["progress", "status"].map((id) => document.getElementById(id));
let isDownloaded = false;

function hasWebGl2() {
  const context = document.createElement("canvas").getContext("webgl2");
  context?.getExtension("WEBGL_lose_context")?.loseContext();
  return Boolean(context);
}

async function download() {
  const response = await fetch("showcase_bg.wasm");
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  const counter = new TransformStream({
    transform(chunk, stream) {
      progress.value += chunk.length;
      const percent = Math.floor(100 * progress.position);
      status.textContent = percent < 100 ? `Loading… ${percent}%` : "Starting…";
      stream.enqueue(chunk);
    },
    flush: () => void (isDownloaded = true),
  });
  // With the type set here, it compiles as it arrives, whatever the host calls it.
  return new Response(response.body.pipeThrough(counter), { headers: { "Content-Type": "application/wasm" } });
}

if (hasWebGl2()) {
  const stop = () => giveUp("The showcase has stopped. Reload the page to start it again.");
  addEventListener("error", (event) => event.error instanceof WebAssembly.RuntimeError && stop());
  document.getElementById("showcase").addEventListener("webglcontextlost", stop);
  progress.hidden = false;
  try {
    await start({ module_or_path: await download() });
  } catch (error) {
    giveUp(isDownloaded ? `The showcase could not start (${error.message}). Reload the page to try again.` : NOT_DOWNLOADED);
    throw error;
  }
} else {
  giveUp("The showcase needs WebGL2, which this browser lacks or has turned off. Turn on hardware acceleration, or try another browser.");
}
