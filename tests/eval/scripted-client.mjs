// The official MCP client, set up from the eval's mcp.json, playing the script that it is given in base64.
import { readFileSync } from 'node:fs';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { play } from './scripts.mjs';

const client = new Client({ name: 'scripted', version: '1' });
await client.connect(
  new StdioClientTransport(JSON.parse(readFileSync('mcp.json', 'utf8')).mcpServers.holdfast),
);
const call = async (name, args) =>
  (await client.callTool({ name, arguments: { reason: 'scripted', ...args } })).structuredContent;
await play(call, JSON.parse(atob(process.argv[2])));
await client.close();
