// Finds a Chromium for the browser tests, and installs one if there is none.
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { ask, attempt, runPackage, say } from './shell.mjs';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];

async function findChromium() {
  const { chromium } = await import('playwright-core');
  const onPath = (process.env.PATH ?? '').split(delimiter).flatMap((folder) => NAMES.map((name) => join(folder, name)));
  const onMac = '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome';
  return process.env.CHROMIUM_PATH ?? [...onPath, onMac, chromium.executablePath()].find(existsSync);
}

function installWithApt() {
  if (process.getuid?.() !== 0 || !ask('apt-get', ['--version'])) return false;
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  return (
    attempt('apt-get', ['update', '-qq']) &&
    attempt('apt-get', ['install', '-y', '-qq', '--no-install-recommends', 'chromium'], { env })
  );
}

/** The path of a Chromium. */
export async function ensureChromium() {
  const present = await findChromium();
  if (present) return present;
  say('installing Chromium for the browser tests (set CHROMIUM_PATH to use one of your own)');
  if (!installWithApt()) runPackage('playwright-core', 'playwright-core', ['install', 'chromium']);
  return findChromium();
}
