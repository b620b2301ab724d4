import { closeHeapDump, openHeapDump, openHeapDumps } from './definitions/dumps';
import { dumpHeap, listDevices } from './definitions/devices';
import { dominatorTree } from './definitions/dominator-tree';
import { agentLog } from './definitions/agent-log';
import { findObjects, heapOverview, histogram } from './definitions/memory';
import { conclude, listLeaks, planFix, waysHeld } from './definitions/leaks';
import { readNotes, takeNote } from './definitions/notes';
import { chainFromGcRoot, collectionContents, describeObject, listReferences } from './definitions/object';
import { compareDumps } from './definitions/compare';
import {
  duplicateStrings,
  leakSuspects,
  listThreads,
  runInspection,
  wastefulCollections,
} from './definitions/problems';
import { immediateDominators, retainedSet } from './definitions/retention';
import { show } from './definitions/show';
import { clearVerdict, setVerdict } from './definitions/verdicts';
import {
  cancelQuery,
  describeTable,
  explainSql,
  exportQuery,
  listTables,
  sqlQuery,
  sqlReference,
} from './definitions/sql';
import type { ToolHost } from './registry/host';
import { Registry } from './registry/registry';
import type { Tool } from './registry/tool';

/** Every tool, under the heading that the manual gives it. */
export const CATALOGUE: Record<string, Tool[]> = {
  Dumps: [openHeapDumps, openHeapDump, closeHeapDump, listDevices, dumpHeap],
  'Where the memory went': [
    heapOverview,
    histogram,
    dominatorTree,
    findObjects,
    leakSuspects,
    listThreads,
    immediateDominators,
    retainedSet,
    duplicateStrings,
    wastefulCollections,
    compareDumps,
    runInspection,
  ],
  'One object': [describeObject, listReferences, collectionContents, chainFromGcRoot, waysHeld, planFix],
  Investigating: [listLeaks, setVerdict, clearVerdict, conclude, readNotes, takeNote, show, agentLog],
  SQL: [sqlQuery, explainSql, listTables, describeTable, sqlReference, exportQuery, cancelQuery],
};

export const TOOLS = Object.values(CATALOGUE).flat();

export const createRegistry = (host: ToolHost): Registry => new Registry(host, TOOLS);
