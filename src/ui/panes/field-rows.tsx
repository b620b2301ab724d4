import { nameOf, quoted } from '../../heap/wording';
import type { ComponentChildren } from 'preact';
import type { FieldValue } from '../../analyses/objects/describe-object';
import { isObj, type Value } from '../../heap/obj';
import type { ValueType } from '../../index/model';
import { Answered } from '../widgets/answered';
import { ObjectLink, PlaceLink, Preview } from '../widgets/links';
import { useAnswer } from '../widgets/use-answer';
import { ArrayContents } from './array-section';
import { CollectionContents } from './collection-section';
import { Pager, usePaging } from './pager';
import { TreeRow } from './tree-row';

/** Generated classes can have tens of thousands. */
const FIELDS_PER_PAGE = 200;

export function FieldRows({ fields }: { fields: FieldValue[] }) {
  const page = usePaging(FIELDS_PER_PAGE);
  const { offset, limit } = page.paging;
  return (
    <>
      <ul class="plain-list">
        {fields.slice(offset, offset + limit).map(({ name, type, value, declaredBy }, at) => (
          <ValueRow key={offset + at} name={name} type={type} value={value}>
            <span title={`${type} ${declaredBy}.${name}`}>{name}</span>
          </ValueRow>
        ))}
      </ul>
      <Pager total={fields.length} {...page} />
    </>
  );
}

interface ValueRowProps {
  name: string;
  value: Value;
  type?: ValueType;
  /** Stands in for the name. */
  children?: ComponentChildren;
}

/** A name and its value. A reference opens in place, as in a debugger. */
export function ValueRow({ name, value, type, children = name }: ValueRowProps) {
  const obj = isObj(value) ? value : undefined;
  const opens = obj && obj.text === undefined;
  return (
    <TreeRow
      name={name}
      retainedBytes={obj?.retainedBytes}
      beneath={opens && <Insides address={obj.address} />}
    >
      <span class="field-name">{children}</span> <ValueText value={value} type={type} />
    </TreeRow>
  );
}

export function ValueText({ value, type }: { value: Value; type?: ValueType }) {
  if (value === null) return <span class="muted">null</span>;
  if (type === 'char') return <span class="value-text">'{quoted(String(value)).slice(1, -1)}'</span>;
  if (!isObj(value)) return <span class="value-number">{String(value)}</span>;
  if (value.text === undefined && value.preview === undefined) return <ObjectLink obj={value} />;
  // The value is what matters, so it stands for the object.
  return (
    <PlaceLink
      place={{ kind: 'object', address: value.address }}
      title={`${value.className} ${value.address}`}
    >
      <Preview obj={value} />
      {value.text === undefined && <span class="muted"> {nameOf(value)}</span>}
    </PlaceLink>
  );
}

function Insides({ address }: { address: string }) {
  return (
    <Answered answer={useAnswer('describeObject', { object: address })}>
      {(obj) => {
        if (obj.length !== undefined) return <ArrayContents obj={obj} />;
        if (obj.collection && !obj.fileNeeded) return <CollectionContents address={address} />;
        return obj.fields.length > 0 ? (
          <FieldRows fields={obj.fields} />
        ) : (
          <p class="pane-remark">No fields</p>
        );
      }}
    </Answered>
  );
}
