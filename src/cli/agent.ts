import { resolve } from 'node:path';
import type { Agent } from '../webmcp/pairing/desk';

/** The agent that started this process, with the folders that it started it in. */
export function thisAgent(who: Omit<Agent, 'folder' | 'exportFolder'>): Agent {
  const { HOLDFAST_EXPORT_DIR: exportFolder } = process.env;
  return { ...who, folder: process.cwd(), exportFolder: exportFolder ? resolve(exportFolder) : undefined };
}
