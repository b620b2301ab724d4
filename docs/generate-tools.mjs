// Writes tools.md from the registry.
import { writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { runnerImport } from 'vite';

const { module } = await runnerImport(fileURLToPath(new URL('../src/tools/manual.ts', import.meta.url)));
writeFileSync(new URL('tools.md', import.meta.url), module.toolManual());
