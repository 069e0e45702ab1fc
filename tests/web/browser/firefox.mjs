// Writes a variant in Firefox, and plays it from two windows. It prints what the pages show.
// Playwright drives only its own build of Firefox, and Puppeteer drives the usual one.

import { createRequire } from "node:module";

const [executablePath, gmLink] = process.argv.slice(2);
const browser = await createRequire(import.meta.url)("puppeteer-core").launch({
  browser: "firefox",
  executablePath,
  extraPrefsFirefox: { "network.dns.disabled": true },
});

async function openPage(url) {
  const page = await (await browser.createBrowserContext()).newPage();
  page.on("pageerror", (error) => console.log(error.message));
  await page.setViewport({ width: 1280, height: 900 });
  await page.goto(url);
  return page;
}

const readProperty = async (page, selector, field = "textContent") =>
  (await page.waitForSelector(selector)).evaluate((element, field) => element[field], field);

const clickElement = async (page, selector) => (await page.waitForSelector(selector)).click();

try {
  const gm = await openPage(`${gmLink}&page=workbench&ruleset=vault`);
  console.log(await readProperty(gm, "#odds-after:not(.stale) .certainty"));
  await clickElement(gm, "#editor");
  await gm.keyboard.down("Control");
  await gm.keyboard.press("a");
  await gm.keyboard.up("Control");
  await gm.keyboard.type("{hackdsl: 1, extends: vault, vars: {tries: skil}} ");
  console.log(await readProperty(gm, "#editor >>> .cm-lintRange-error"));
  for (let count = 0; count < "skil}} ".length; count++) await gm.keyboard.press("Backspace");
  await gm.keyboard.type("1}}");
  console.log(await readProperty(gm, "#odds-after:not(.stale) .certainty"));
  await clickElement(gm, "button.primary:enabled");
  const notch = await readProperty(gm, "[data-var=notch] b");
  await clickElement(gm, "#invite");
  const thief = await openPage(await readProperty(gm, "[data-seat=thief] input", "value"));
  await clickElement(gm, "#invite");
  await clickElement(thief, `[data-move=guess] button:nth-child(${notch === "1" ? 2 : 1})`);
  for (const page of [thief, gm]) {
    await page.bringToFront();
    console.log(await readProperty(page, "#log .outcome"));
  }
} finally {
  await browser.close();
}
