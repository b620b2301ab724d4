import { Catalog, MessageProcessor, STRICT_VALIDATION } from '@a2ui/web_core';
import { A2uiMessageSchema } from '@a2ui/web_core/v0_9';
import { EventSchemas } from '@ag-ui/core/schemas';
import { expect } from 'vitest';
import * as z from 'zod';
import { CATALOG_ID, COMPONENT } from '../../src/chat/visuals/catalog';

const COMMON = 'https://a2ui.org/specification/v0_9/common_types.json#/$defs';

/** The catalog as an A2UI document, with the protocol's own types for children and bindings. */
function catalog() {
  const components = COMPONENT.options.map((option) => {
    const { $schema, ...schema }: any = z.toJSONSchema(option);
    for (const [name, property] of Object.entries<any>(schema.properties)) {
      if (name === 'children') schema.properties[name] = { $ref: `${COMMON}/ChildList` };
      else if (property.properties?.path) schema.properties[name] = { $ref: `${COMMON}/DataBinding` };
    }
    return [option.shape.component.value, schema];
  });
  return Catalog.fromJson(
    { catalogId: CATALOG_ID, components: Object.fromEntries(components) },
    'v0.9' as any,
  );
}

const CATALOG = catalog();

/** Throws unless A2UI's own processor takes the messages, and every binding leads to data. */
export function checkSurface(operations: any[]) {
  const processor = new MessageProcessor([CATALOG], undefined, { validationConfig: STRICT_VALIDATION });
  for (const operation of operations) A2uiMessageSchema.parse(operation);
  processor.processMessages(operations);
  const surface = processor.model.getSurface(operations[0].createSurface.surfaceId)!;
  for (const component of operations[1].updateComponents.components) {
    expect(surface.componentsModel.get(component.id)?.type).toBe(component.component);
    for (const { path } of Object.values<any>(component))
      if (path) expect(surface.dataModel.get(path)).toBeDefined();
  }
}

/** Throws unless every event passes AG-UI's own schemas, and whatever was started is ended in order. */
export function checkEvents(events: readonly any[]) {
  const open: string[] = [];
  for (const event of events) {
    // Equal after parsing, so that no field of ours is one that the schema would drop.
    expect(EventSchemas.parse(event)).toEqual(event);
    const [, what, edge] = /^(.*)_(START|STARTED|END|FINISHED|ERROR|CONTENT|ARGS)$/.exec(event.type) ?? [];
    const key = `${what} ${event.toolCallId ?? event.messageId ?? event.stepName ?? ''}`;
    if (edge?.startsWith('START')) open.push(key);
    else if (edge === 'CONTENT' || edge === 'ARGS') expect(open.at(-1)).toBe(key);
    else if (edge) expect(open.pop()).toBe(key);
    if (event.type === 'ACTIVITY_SNAPSHOT') checkSurface(event.content.a2ui_operations);
  }
  expect(events[0].type).toBe('RUN_STARTED');
  expect(events.at(-1).type).toMatch(/^RUN_(FINISHED|ERROR)$/);
  expect(open).toEqual([]);
}
