// Bundles the command with its libraries, so the package has no dependencies and starts by reading few files.
import { readdirSync } from 'node:fs';
import { defineConfig } from 'vite';

const THREADS = 'src/workers/node';
const threads = readdirSync(THREADS).filter((name) => name.endsWith('-thread.ts'));

export default defineConfig({
  cacheDir: 'build/vite',
  publicDir: false,
  logLevel: 'warn',
  ssr: { noExternal: true },
  build: {
    ssr: true,
    target: 'node20',
    outDir: 'build/cli',
    minify: true,
    assetsInlineLimit: 0,
    rolldownOptions: {
      input: ['src/cli/holdfast.ts', ...threads.map((name) => `${THREADS}/${name}`)],
      // Optional native parts of `ws`.
      external: ['bufferutil', 'utf-8-validate'],
      // DuckDB's own loader uses it.
      checks: { eval: false },
      output: { entryFileNames: '[name].js', chunkFileNames: '[name]-[hash].js' },
    },
  },
});
