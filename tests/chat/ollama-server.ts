import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished } from 'vitest';
import { temporaryFolder } from '../support/files';
import { onPath } from '../support/programs';
import { toyModel } from './toy-model';

export const OLLAMA = process.env.OLLAMA ?? onPath('ollama').at(0);
export const WITHOUT_OLLAMA = 'Ollama is not installed: put it on PATH, or set OLLAMA to its path';

const CALL = { name: 'histogram', arguments: { reason: 'to find the largest classes', limit: 10 } };
/** Ollama learns from a template that a model calls tools, and how it spells a call. */
const WITH_TOOLS = `{{ range .Tools }}{{ . }}{{ end }}{{ range .Messages }}{{ .Role }}: {{ .Content }}{{ if .ToolCalls }}<tool_call>{{ range .ToolCalls }}{"name":"{{ .Function.Name }}","arguments":{{ .Function.Arguments }}}{{ end }}</tool_call>{{ end }}{{ end }}assistant:`;

async function freePort() {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}

/** A real Ollama with a port and a home of its own. `toy` only ever asks for the histogram, and `mute` has no tools. */
export async function startOllama() {
  const home = temporaryFolder();
  const url = `http://127.0.0.1:${await freePort()}`;
  const env = { HOME: home, OLLAMA_HOST: url, OLLAMA_MODELS: join(home, 'models'), OLLAMA_NO_CLOUD: '1' };
  const server = spawn(OLLAMA!, ['serve'], { env, stdio: 'ignore' });
  const exited = once(server, 'exit');
  onTestFinished(async () => void (server.kill(), await exited));
  await expect.poll(() => fetch(url).then(({ ok }) => ok)).toBe(true);

  writeFileSync(join(home, 'toy.gguf'), toyModel(`<tool_call>${JSON.stringify(CALL)}</tool_call>`));
  for (const [name, template] of [
    ['mute', '{{ .Prompt }}'],
    ['toy', WITH_TOOLS],
  ]) {
    writeFileSync(
      join(home, 'Modelfile'),
      `FROM ./toy.gguf\nTEMPLATE """${template}"""\nPARAMETER num_thread 1\n`,
    );
    await promisify(execFile)(OLLAMA!, ['create', name], { env, cwd: home });
  }
  return url;
}
