// Draws extension/icons/*.png from icon.svg: node --import tsx extension/test/ui/make-icons.ts
import { readFile, writeFile } from 'node:fs/promises';
import { chromium } from 'playwright-core';
import { findBrowser } from '../../../hosts/node/src/setup/browsers.ts';

const folder = new URL('../../icons/', import.meta.url);
const browser = await chromium.launch({ executablePath: findBrowser() });
const page = await browser.newPage();
await page.setContent(`<body style="margin: 0">${await readFile(new URL('icon.svg', folder), 'utf8')}`);
for (const size of [16, 32, 48, 128]) {
  await page.setViewportSize({ width: size, height: size });
  await writeFile(new URL(`${size}.png`, folder), await page.screenshot({ omitBackground: true }));
}
await browser.close();
