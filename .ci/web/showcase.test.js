// Plays the showcase as a visitor would, and reads its event log to see what happened.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Visit, host } from "./visit.js";

const address = await host(process.env.SITE);

// `origin` is the pixel at the middle of the stage, and `zoom` the pixels to a world unit.
const DESKTOP = {
  name: "desktop",
  device: { viewport: { width: 1280, height: 800 } },
  origin: { x: 800, y: 400 },
  zoom: 1,
  tab: (index) => ({ x: 50 + 74 * (index % 4), y: 59 + 28 * Math.floor(index / 4) }),
};
const PHONE = {
  name: "phone",
  device: { viewport: { width: 390, height: 844 }, deviceScaleFactor: 3, hasTouch: true, isMobile: true },
  origin: { x: 195, y: 371 },
  zoom: 378 / 920,
  tab: () => ({ x: 264, y: 24 }), // The arrow to the next scene.
};
const UNFOLD = { x: 32, y: 24 };

const place = ({ origin, zoom }, x, y) => ({ x: origin.x + x * zoom, y: origin.y - y * zoom });

function stage(screen) {
  const [min, max] = [place(screen, -460, 380), place(screen, 460, -380)];
  return { left: min.x, top: min.y, right: max.x, bottom: max.y };
}

async function drag(visit, screen, name, from, to) {
  await visit.act(() => visit.press(place(screen, ...from)), new RegExp(`${name} is grabbed`));
  await visit.move(place(screen, ...to));
  await visit.frames(5);
  await visit.act(() => visit.release(place(screen, ...to)), new RegExp(`${name} is released`));
}

// Each scene, what it logs by itself, and something to do in it.
const SCENES = [
  ["Gallery", /Sunset hits|hits Sunset/, async () => {}],
  ["Blocks", /block hits/, async (visit, screen) => {
    await drag(visit, screen, "I block", [-280, -260], [-60, -255]);
    await visit.expect(/I block is released at -(5[7-9]|6[0-3]), /);
  }],
  ["Bullets", /Shot \d+ hits/, (visit, screen) => drag(visit, screen, "Blue glass", [-10, -130], [-150, -60])],
  ["Swarm", /shapes set off/, async () => {}],
  ["Fitter", /[1-9]\d* points fit ship.png/, async (visit, screen) => {
    await drag(visit, screen, "Probe", [330, 280], [0, 0]);
    await visit.expect(/Probe hits: Rectangle, Points, Outline, Pixels/);
  }],
  ["Terrain", /opens/, (visit, screen) => visit.act(() => visit.click(place(screen, 0, 100)), /Grenade is thrown/)],
  ["Table", /opens/, async (visit, screen) => {
    await drag(visit, screen, "Piece 7", [-345, -20], [40, 20]);
    await visit.expect(/Piece 7 is home/);
  }],
  ["Walls", /runners set off/, (visit, screen) => drag(visit, screen, "Bow", [-240, -150], [-280, -40])],
];

// Tidied up, Sunset hangs at (-300, -250), with 307 units of free floor between it and Peaks above.
async function throwSunset(visit, screen) {
  await visit.act(() => visit.page.keyboard.press("t"), /Gallery opens/);
  await visit.act(() => visit.press(place(screen, -300, -250)), /Sunset is grabbed/);
  await visit.move(place(screen, -300, -160));
  await Promise.all([visit.move(place(screen, -300, -70)), visit.release(place(screen, -300, -70))]);
  await visit.expect(/Sunset is released/);
  const [, releasedAt] = visit.lines.join().match(/Sunset is released at \S+ (-?\d+)/);
  assert(Math.abs(releasedAt - -70) <= 3, `Sunset left the pointer, and was released at y = ${releasedAt}`);
  // It was let go 127 units short of Peaks, so it can only get there by sliding.
  await visit.expect(/Sunset stops|Sunset hits Peaks|Peaks hits Sunset/);
  assert(visit.logged(/Sunset hits Peaks|Peaks hits Sunset/), visit.lines.join("\n"));
}

for (const screen of [DESKTOP, PHONE]) {
  test(`${screen.name}: every scene opens and plays`, () =>
    Visit.of(address, screen.device, async (visit) => {
      await visit.open("");
      for (const [index, [name, byItself, play]] of SCENES.entries()) {
        if (index > 0) await visit.act(() => visit.click(screen.tab(index)), new RegExp(`${name} opens`));
        await visit.expect(byItself);
        await play(visit, screen);
        await visit.frames(10);
        const colourful = await visit.picture(`${screen.name}-${name.toLowerCase()}`, stage(screen));
        assert(colourful > 0.003, `the stage of ${name} is empty`);
        assert.match(visit.page.url(), new RegExp(`scene=${name}`, "i"));
      }
    }));

  test(`${screen.name}: a thrown painting slides on and hits another`, () =>
    Visit.of(address, screen.device, async (visit) => {
      await visit.open("scene=gallery");
      await throwSunset(visit, screen);
      await visit.picture(`${screen.name}-throw`);
    }));
}

test("phone: a tap turns a piece, and the panel unfolds upright and on its side", () =>
  Visit.of(address, PHONE.device, async (visit) => {
    await visit.open("scene=table");
    // Piece 3 lies a quarter turn from the way in which its slot takes it.
    await visit.act(() => visit.click(place(PHONE, -340, 250)), /Piece 3 is released/);
    await drag(visit, PHONE, "Piece 3", [-340, 250], [55, -100]);
    await visit.expect(/Piece 3 is home/);

    await visit.act(() => visit.page.keyboard.press("1"), /Gallery opens/);
    const top = { left: 0, top: 54, right: 390, bottom: 200 };
    assert.equal(await visit.picture("phone-folded", top), 0);
    await visit.click(UNFOLD);
    assert((await visit.picture("phone-unfolded", top)) > 0.003, "the stage did not make way");
    await visit.page.setViewportSize({ width: 844, height: 390 });
    await visit.frames(6);
    assert((await visit.picture("phone-sideways", { left: 400, top: 54, right: 780, bottom: 384 })) > 0.003);
  }));

test("the fitter takes a PNG, refuses another file, and copies its code", () =>
  Visit.of(address, DESKTOP.device, async (visit) => {
    await visit.open("scene=FITTER");
    const [chooser] = await Promise.all([visit.page.waitForEvent("filechooser"), visit.click({ x: 160, y: 318 })]);
    await visit.act(() => chooser.setFiles("my star.png"), /[1-9]\d* points fit my star.png/);
    await visit.click({ x: 160, y: 622 });
    await visit.picture("desktop-own-picture");
    const code = await visit.page.evaluate(() => navigator.clipboard.readText());
    assert.match(code, /^HitPoints::with_radii\(\[\n( {4}\(Vec2::new\(.*\), .*\),\n)+\]\)$/);

    const dropNotes = () => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File(["no picture"], "notes.png"));
      dispatchEvent(new DragEvent("drop", { dataTransfer }));
    };
    await visit.act(() => visit.page.evaluate(dropNotes), /Cannot open notes.png: it is not a PNG/);
    await visit.expect(/points fit my star.png/);
  }));

test("a slow download shows its progress, and an unknown scene is named", () =>
  Visit.of(address, DESKTOP.device, async (visit) => {
    const pace = (downloadThroughput) =>
      visit.input.send("Network.emulateNetworkConditions", { offline: false, latency: 0, downloadThroughput, uploadThroughput: -1 });
    await pace(1e6);
    await visit.page.goto(`${address}?log&scene=attic`, { waitUntil: "commit" });
    await visit.page.getByText(/Loading… [2-6]\d%/).waitFor();
    await visit.picture("desktop-loading");
    await visit.page.getByText(/no scene 'attic'.*gallery, blocks/).waitFor();
    await visit.expect(/Gallery opens/);
  }));

test("without WebGL2, the page says so", () =>
  Visit.of(address, { ...PHONE.device, flags: ["--disable-webgl2"] }, async (visit) => {
    await visit.page.goto(address);
    await visit.page.getByText(/needs WebGL2/).waitFor();
    await visit.picture("phone-no-webgl2");
  }));

test("if a script or the program fails to download, the page says to reload", async () => {
  for (const file of ["load.js", "page.js", "showcase.js", "showcase_bg.wasm"]) {
    await Visit.of(address, DESKTOP.device, async (visit) => {
      await visit.page.route(`**/${file}`, (route) => route.abort());
      await visit.page.goto(address);
      await visit.page.getByText(/could not be downloaded.*reload/).waitFor();
      await visit.picture("desktop-no-download");
      visit.forgetErrors();
    });
  }
});

const LOW = { device: { viewport: { width: 1000, height: 640 } }, origin: { x: 660, y: 320 }, zoom: 640 / 920 };

test("a low window: shortcuts do nothing, Tab moves on, and a painting stays out of the inset", () =>
  Visit.of(address, LOW.device, async (visit) => {
    const { keyboard } = visit.page;
    await visit.open("scene=gallery");
    await visit.act(() => keyboard.press("t"), /Gallery opens/);
    visit.lines = [];
    await keyboard.press("Control+x");
    await visit.frames(4);
    assert(!visit.logged(/opens/));

    await visit.act(() => visit.press(place(LOW, 70, 230)), /Vase is grabbed/);
    await visit.move(place(LOW, 340, 260));
    await visit.frames(8);
    await visit.picture("low-gallery");
    await visit.act(() => visit.release(place(LOW, 340, 260)), /Vase is released/);
    const [x, y] = visit.lines.join().match(/Vase is released at (-?\d+), (-?\d+)/).slice(1).map(Number);
    assert(x < 140 || y < 70, `Vase is under the inset, at ${x}, ${y}`);

    // The third control is the tab of Bullets.
    for (const _ of [1, 2, 3]) await keyboard.press("Tab").then(() => visit.frames(2));
    await visit.act(() => keyboard.press("Enter"), /Bullets opens/);
    await visit.frames(20);
    await visit.picture("low-bullets");
  }));

test("the fitter deletes the point whose dot is pressed, keeps edits, and edits only what it shows", () =>
  Visit.of(address, DESKTOP.device, async (visit) => {
    const { keyboard, mouse } = visit.page;
    await visit.open("scene=fitter");
    const dot = place(DESKTOP, -2, 71); // On the cockpit.
    await mouse.move(dot.x, dot.y).then(() => visit.frames(3));
    await visit.act(() => mouse.click(dot.x, dot.y, { button: "right" }), /Point is deleted at -?0, 11/);
    await visit.frames(3);
    await visit.act(() => keyboard.press("7"), /Table opens/);
    await visit.act(() => keyboard.press("5"), /13 points of yours are back/);

    await visit.act(() => visit.click({ x: 120, y: 464 }), /points fit ship/);
    await visit.picture("desktop-refitted");
    await visit.act(() => visit.click({ x: 160, y: 518 }), /13 points of yours are back/);

    await visit.click({ x: 55, y: 413 }); // Outline.
    await visit.click(place(DESKTOP, -380, 300));
    await visit.picture("desktop-outline");
    assert(!visit.logged(/Point is added/));
  }));

test("the swarm starts again once for a typed number", () =>
  Visit.of(address, DESKTOP.device, async (visit) => {
    await visit.open("scene=swarm");
    await visit.click({ x: 172, y: 234 });
    visit.lines = [];
    for (const key of ["5", "0", "0", "Enter"]) await visit.page.keyboard.press(key).then(() => visit.frames(2));
    await visit.expect(/500 shapes set off/);
    await visit.frames(6);
    assert.equal(visit.lines.filter((line) => /shapes set off/.test(line)).length, 1);
    await visit.act(() => visit.page.keyboard.press("Space"), /Paused/);
    await visit.frames(3);
    await visit.picture("desktop-swarm-paused");
  }));

test("phone: a swipe up from a slider scrolls, a swipe along it slides, and a pause brings Step", () =>
  Visit.of(address, PHONE.device, async (visit) => {
    const swipe = async (from, by) => {
      await visit.press(from);
      for (const step of [1, 2, 3]) await visit.move({ x: from.x + step * by.x, y: from.y + step * by.y }).then(() => visit.frames(2));
      await visit.release({ x: from.x + 3 * by.x, y: from.y + 3 * by.y });
      await visit.frames(3);
    };
    await visit.open("scene=swarm");
    await visit.click(UNFOLD);
    await visit.act(() => visit.click({ x: 310, y: 24 }), /Paused/);
    await visit.picture("phone-paused");
    const slider = { x: 30, y: 492 };
    await visit.act(() => swipe(slider, { x: 4, y: 0 }), /shapes set off/);
    visit.lines = [];
    await swipe(slider, { x: 2, y: -30 });
    await visit.picture("phone-scrolled");
    assert(!visit.logged(/shapes set off/));
  }));
