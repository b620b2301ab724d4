import { fileURLToPath } from 'node:url';
import preact from '@preact/preset-vite';
import type { Plugin } from 'vite';
import { VitePWA } from 'vite-plugin-pwa';
import { defineConfig } from 'vitest/config';
import { POLICY_TAG } from './src/ui/install/content-security-policy.ts';

const MIB = 1024 * 1024;
const DUCKDB_BLOCKING = fileURLToPath(
  new URL('node_modules/@duckdb/duckdb-wasm/dist/duckdb-browser-blocking.mjs', import.meta.url),
);

/** Only in a build, because the development server injects inline styles and opens a socket. */
const firstVisitPolicy: Plugin = {
  name: 'first-visit-policy',
  apply: 'build',
  transformIndexHtml: (html) => html.replace(/<meta charset.*>/, `$&\n    ${POLICY_TAG}`),
};

const installable = VitePWA({
  strategies: 'injectManifest',
  srcDir: 'src/ui/install',
  filename: 'service-worker.ts',
  injectRegister: false,
  includeManifestIcons: false,
  injectManifest: {
    rollupFormat: 'iife',
    globPatterns: ['**/*'],
    globIgnores: ['manifest.webmanifest'],
    maximumFileSizeToCacheInBytes: 40 * MIB,
    manifestTransforms: [
      (files) => ({ manifest: files.map((file) => ({ ...file, large: file.size > MIB })) }),
    ],
  },
  manifest: {
    name: 'Holdfast',
    short_name: 'Holdfast',
    theme_color: '#12343b',
    background_color: '#12343b',
    categories: ['developer tools'],
    icons: [
      { src: 'icon.svg', sizes: 'any', type: 'image/svg+xml' },
      { src: 'icon-192.png', sizes: '192x192', type: 'image/png' },
      { src: 'icon-512.png', sizes: '512x512', type: 'image/png' },
      { src: 'icon-maskable.png', sizes: '512x512', type: 'image/png', purpose: 'maskable' },
    ],
    file_handlers: [{ action: './', accept: { 'application/x-hprof': ['.hprof'] } }],
  },
});

export default defineConfig({
  // Relative addresses let the app run from any folder of any static host.
  base: './',
  cacheDir: 'build/vite',
  plugins: [preact({ reactAliasesEnabled: false }), firstVisitPolicy, installable],
  // The package ships this build, and leaves it out of its exports.
  resolve: { alias: { 'duckdb-browser-blocking': DUCKDB_BLOCKING } },
  // DuckDB's loader can `eval` for extensions, which are switched off, and which the page's policy would refuse.
  worker: { format: 'es', rolldownOptions: { checks: { eval: false } } },
  build: { target: 'es2023', modulePreload: { polyfill: false }, assetsInlineLimit: 0 },
  test: {
    // No port at all, so that a test which starts no fake adb server cannot reach a real one, or a real phone.
    env: { ANDROID_ADB_SERVER_PORT: 'none' },
    // Only a test that is failing waits this long, so a busy machine fails none.
    testTimeout: 300_000,
    hookTimeout: 300_000,
    expect: { poll: { timeout: 60_000 } },
    projects: [
      {
        extends: true,
        test: {
          name: 'unit',
          include: ['tests/**/*.test.ts'],
          exclude: ['tests/browser/**'],
        },
      },
      {
        extends: true,
        test: {
          name: 'browser',
          include: ['tests/browser/**/*.test.ts'],
          globalSetup: 'tests/support/browser/chromium.ts',
          // A real browser on a shared machine stalls now and then. A fault in the app fails every try.
          retry: 2,
        },
      },
    ],
  },
});
