// node play.mjs TOOLS FOLDER SHEET.json ANIMATION
// Plays one animation in Phaser and in PixiJS, saves a screenshot of each frame in FOLDER, and prints
// the names of the frames in the order in which each engine showed them.
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { basename, join, resolve } from "node:path";

const [tools, folder, file, animation] = process.argv.slice(2);
const STAGE = 256;

// Each runs in the page, and returns a player whose `tick` lets a millisecond pass.
async function phaser(file, animation, stage) {
  const { meta } = await (await fetch(file)).json();
  const scene = await new Promise((create) => {
    const scene = {
      preload() { this.load.aseprite("hero", meta.image, file); },
      create() { create(this); },
    };
    new Phaser.Game({ width: stage, height: stage, audio: { noAudio: true }, scene });
  });
  scene.anims.createFromAseprite("hero");
  const sprite = scene.add.sprite(stage / 2, stage / 2, "hero").play(animation).removeFromUpdateList();
  const draw = () => new Promise((drawn) => scene.game.events.once("postrender", drawn));
  return { tick: () => sprite.anims.update(0, 1), playing: () => sprite.anims.isPlaying, name: () => sprite.frame.name, draw };
}

async function pixi(file, animation, stage) {
  const app = new PIXI.Application();
  await app.init({ width: stage, height: stage, preference: "webgl" });
  document.body.append(app.canvas);
  const sheet = await PIXI.Assets.load(file);
  const frames = sheet.data.animations[animation].map((name) => ({
    texture: sheet.textures[name],
    time: sheet.data.frames[name].duration,
  }));
  const sprite = new PIXI.AnimatedSprite({ textures: frames, autoUpdate: false, loop: false, x: stage / 2, y: stage / 2 });
  app.stage.addChild(sprite).play();
  const tick = () => sprite.update({ deltaTime: 0.06 });
  return { tick, playing: () => sprite.playing, name: () => sprite.texture.label, draw: () => app.render() };
}

const server = createServer(async (request, response) => {
  const page = () => "<!doctype html><style>body { margin: 0; background: black }</style>";
  response.end(await readFile(join(folder, basename(request.url))).catch(page));
});
await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
const browser = await createRequire(resolve(tools, "index.js"))("puppeteer-core").launch({
  executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
  args: ["--no-sandbox", "--enable-unsafe-swiftshader", "--use-angle=swiftshader"],
});
try {
  const played = {};
  for (const [start, script] of [[phaser, "phaser/dist/phaser.min.js"], [pixi, "pixi.js/dist/pixi.min.js"]]) {
    const page = await browser.newPage();
    await page.setViewport({ width: STAGE, height: STAGE });
    await page.goto(`http://127.0.0.1:${server.address().port}/`);
    await page.addScriptTag({ path: join(tools, "node_modules", script) });
    const player = await page.evaluateHandle(start, file, animation, STAGE);
    const names = (played[start.name] = []);
    for (;;) {
      const name = await player.evaluate(async (player, last) => {
        while (player.playing() && player.name() === last) player.tick();
        await player.draw();
        return player.name();
      }, names.at(-1));
      if (name === names.at(-1)) break;
      await page.screenshot({ path: join(folder, `${start.name}_${names.length}.png`) });
      names.push(name);
    }
  }
  console.log(JSON.stringify(played));
} finally {
  await browser.close();
  server.close();
}
