// npm run eval -- --client COMMAND. docs/testing.md explains.
import { fileURLToPath } from 'node:url';
import { runnerImport } from 'vite';

// An orderly exit, which stops the client that is running.
process.on('SIGINT', () => process.exit(130));

const { module } = await runnerImport(fileURLToPath(new URL('evaluate.ts', import.meta.url)));
process.exitCode = await module.evaluate(process.argv.slice(2));
