import { chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { CLI, start } from './command.js';

/** Chromium and `cutchoose demo` for the whole file. */
export function useDemo() {
  let browser, server;
  const demo = {
    url: '',
    relay: '',
    /** A new browser profile. An uncaught error in any of its tabs fails the test. */
    async profile(options = {}) {
      const context = await browser.newContext(options);
      const errors = [];
      context.on('weberror', (error) => errors.push(error.error()));
      context.setDefaultTimeout(60_000);
      onTestFinished(async () => {
        await context.close();
        expect(errors).toEqual([]);
      });
      return context;
    },
    async tab(context, url = demo.url) {
      const page = await context.newPage();
      await page.goto(url);
      await page.waitForSelector('#go:enabled');
      return page;
    },
  };
  beforeAll(async () => {
    server = start(process.execPath, [CLI, 'demo', '--port', '0', '--json']);
    Object.assign(demo, JSON.parse((await server.prints('stdout', /.*\n/))[0]));
    // Without the second flag Chromium hides its addresses behind mDNS names, which a container cannot resolve.
    const args = [
      '--disable-background-networking',
      '--disable-features=WebRtcHideLocalIpsWithMdns',
      '--allow-loopback-in-peer-connection',
    ];
    browser = await chromium.launch({ executablePath: process.env.CHROMIUM_PATH, args });
  });
  afterAll(async () => {
    await browser?.close();
    server.child.kill();
  });
  return demo;
}
