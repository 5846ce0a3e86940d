// A web host on loopback, and one visit to the showcase in a browser.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { basename, extname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { chromium } from "playwright-core";
import { PNG } from "pngjs";

// The longest wait for any one thing. Only a failure takes this long.
const PATIENCE_MS = 120_000;
const FRAME_MS = 25;
const SUB_PATH = "/some/project/";
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".png": "image/png" };

// As real hosts do, it serves from a sub-path, compresses, and may not know the type of wasm.
export async function host(site) {
  const files = new Map();
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, "http://localhost");
    const name = pathname === SUB_PATH ? "index.html" : basename(pathname);
    try {
      assert(pathname.startsWith(SUB_PATH));
      if (!files.has(name)) files.set(name, gzipSync(await readFile(join(site, name))));
      const type = TYPES[extname(name)] ?? "application/octet-stream";
      response.writeHead(200, { "Content-Type": type, "Content-Encoding": "gzip" }).end(files.get(name));
    } catch {
      response.writeHead(404).end();
    }
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return `http://127.0.0.1:${server.address().port}${SUB_PATH}`;
}

export class Visit {
  lines = [];
  errors = [];

  // Plays `play` in a new browser, and fails on any error in the console.
  static async of(address, { flags = [], ...device }, play) {
    const args = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-background-networking", ...flags];
    // An emulated density alone does not reach the size in pixels that a canvas is told.
    args.push(`--force-device-scale-factor=${device.deviceScaleFactor ?? 1}`);
    const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args });
    try {
      const visit = new Visit();
      visit.page = await browser.newPage({ ...device, permissions: ["clipboard-read", "clipboard-write"] });
      visit.page.setDefaultTimeout(PATIENCE_MS);
      visit.input = await visit.page.context().newCDPSession(visit.page);
      visit.byTouch = Boolean(device.hasTouch);
      visit.address = address;
      visit.page.on("pageerror", (error) => visit.errors.push(error.message));
      visit.page.on("console", (message) => {
        // Bevy writes its errors as plain lines.
        const isError = message.type() === "error" || /%cERROR|GL_INVALID/.test(message.text());
        (isError ? visit.errors : visit.lines).push(message.text());
      });
      await play(visit);
      assert.deepEqual(visit.errors, []);
    } finally {
      await browser.close();
    }
  }

  async open(query) {
    await this.page.goto(`${this.address}?log&${query}`);
    await this.until("the cover to go", () => this.page.isHidden("#cover"));
    await this.keepPace();
  }

  // Without a graphics card a frame may take a second, which would make a flick slow and a tap long.
  // So from here on the page's clock counts frames.
  keepPace() {
    return this.page.evaluate((frameMs) => {
      let now = performance.now();
      performance.now = () => now;
      const tick = () => ((now += frameMs), requestAnimationFrame(tick));
      tick();
    }, FRAME_MS);
  }

  async until(what, isDone) {
    const deadline = Date.now() + PATIENCE_MS;
    while (!(await isDone())) {
      assert.deepEqual(this.errors, []);
      assert(Date.now() < deadline, `timed out waiting for ${what}, after:\n${this.lines.slice(-15).join("\n")}`);
      await sleep(50);
    }
  }

  // For errors that a test has caused on purpose.
  forgetErrors() {
    this.errors = [];
  }

  logged(pattern) {
    return this.lines.some((line) => pattern.test(line));
  }

  expect(pattern) {
    return this.until(pattern, () => this.logged(pattern));
  }

  // Does something, and waits for a line of the event log that comes after it.
  async act(action, pattern) {
    this.lines = [];
    await action();
    await this.expect(pattern);
  }

  async frames(count) {
    for (let frame = 0; frame < count; frame++) await this.page.evaluate(() => new Promise(requestAnimationFrame));
  }

  // The pointer is the mouse or a finger, as the device has.
  #send(mouseType, touchType, { x, y }) {
    return this.byTouch
      ? this.input.send("Input.dispatchTouchEvent", { type: touchType, touchPoints: touchType === "touchEnd" ? [] : [{ x, y }] })
      : this.input.send("Input.dispatchMouseEvent", { type: mouseType, x, y, button: "left", buttons: mouseType === "mouseReleased" ? 0 : 1, clickCount: 1 });
  }

  async press(at) {
    if (!this.byTouch) await this.page.mouse.move(at.x, at.y).then(() => this.frames(3));
    await this.#send("mousePressed", "touchStart", at);
  }

  move(at) {
    return this.#send("mouseMoved", "touchMove", at);
  }

  release(at) {
    return this.#send("mouseReleased", "touchEnd", at);
  }

  async click(at) {
    await this.press(at);
    await this.frames(2);
    await this.release(at);
    await this.frames(3);
  }

  // Saves a picture, and tells what share of `area` is colourful. The floor and the panel are not.
  async picture(name, area) {
    const { data, width } = PNG.sync.read(await this.page.screenshot({ path: `pictures/${name}.png` }));
    if (!area) return;
    const density = width / this.page.viewportSize().width;
    let [colourful, all] = [0, 0];
    for (let y = area.top; y < area.bottom; y++) {
      for (let x = area.left; x < area.right; x++, all++) {
        const start = 4 * (Math.floor(y * density) * width + Math.floor(x * density));
        const channels = data.subarray(start, start + 3);
        colourful += Math.max(...channels) - Math.min(...channels) > 64;
      }
    }
    return colourful / all;
  }
}
