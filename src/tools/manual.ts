import { CATALOGUE } from './catalogue';
import { commonArguments, jsonSchemaOf } from './registry/arguments';
import type { Tool } from './registry/tool';

interface Property {
  type?: string;
  enum?: string[];
  anyOf?: Property[];
  minimum?: number;
  maximum?: number;
  description?: string;
}

const INTRODUCTION = `# Tools

Generated from the registry by \`npm run docs\`. [Agents](agents.md) explains how to connect, the rules that every
tool follows, and the common arguments.`;

/** The text of docs/tools.md. */
export function toolManual(): string {
  const sections = Object.entries(CATALOGUE).flatMap(([title, tools]) => [
    `## ${title}`,
    ...tools.map(toolHelp),
  ]);
  return `${[INTRODUCTION, ...sections].join('\n\n')}\n`;
}

export function toolHelp({ name, description, schema }: Tool): string {
  const { properties, required } = jsonSchemaOf(schema) as {
    properties?: Record<string, Property>;
    required?: string[];
  };
  const all = Object.entries(properties ?? {});
  const common = all.filter(([key]) => key in commonArguments).map(([key]) => `\`${key}\``);
  const own = all
    .filter(([key]) => !(key in commonArguments))
    .map(([key, property]) => {
      const meaning = property.description ? `: ${property.description}` : '';
      return `- \`${key}\` (${typeOf(property)}${required?.includes(key) ? ', required' : ''})${meaning}`;
    });
  return [`### \`${name}\``, description, [...own, `- Common: ${common.join(', ')}`].join('\n')].join('\n\n');
}

function typeOf({ type, enum: choices, anyOf, minimum, maximum }: Property): string {
  if (anyOf) return anyOf.map(({ type }) => type).join(' or ');
  if (choices) return choices.map((choice) => `\`${choice}\``).join(' or ');
  return `${type}${minimum === undefined ? '' : ` from ${minimum}`}${maximum === undefined ? '' : ` to ${maximum}`}`;
}
