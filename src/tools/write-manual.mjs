// Writes docs/tools.md from the registry.
import { writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { runnerImport } from 'vite';

const { module } = await runnerImport(fileURLToPath(new URL('manual.ts', import.meta.url)));
writeFileSync(new URL('../../docs/tools.md', import.meta.url), module.toolManual());
