import { Ellipsis } from 'lucide-preact';
import type { ComponentType } from 'preact';
import type { ObjectDescription } from '../../analyses/objects/describe-object';
import { packageOf } from '../../heap/obj';
import { nameOf } from '../../heap/wording';
import { VerdictSection } from '../leaks/verdict-section';
import { StarButton } from '../starred/star-button';
import { Bytes } from '../widgets/amounts';
import { Answered, FileWanted } from '../widgets/answered';
import { ClassLink, ObjectLink, PlaceLink, Preview } from '../widgets/links';
import { Menu, MenuItem } from '../widgets/menu';
import { Badge, Empty } from '../widgets/states';
import { useAnswer } from '../widgets/use-answer';
import { useDump } from '../widgets/use-dump';
import { ArraySection } from './array-section';
import { CollectionSection } from './collection-section';
import { FieldRows } from './field-rows';
import { Fold } from './fold';
import { actionsFor } from './object-actions';
import { IncomingSection, OutgoingSection } from './reference-sections';
import './panes.css';

export interface ObjectSectionProps {
  obj: ObjectDescription;
}

/** The right pane, top to bottom. A section with nothing to say about an object draws nothing. */
const OBJECT_SECTIONS: ComponentType<ObjectSectionProps>[] = [
  Heading,
  VerdictSection,
  ArraySection,
  CollectionSection,
  FieldsSection,
  IncomingSection,
  OutgoingSection,
  StaticsSection,
  ClassSection,
];

export function ObjectPane({ address }: { address: string | undefined }) {
  const answer = useAnswer('describeObject', address ? { object: address } : undefined);
  if (!address) return <Empty>Select an object to read its fields and references.</Empty>;
  return (
    <Answered answer={answer}>
      {(obj) => (
        <div key={obj.address}>
          {OBJECT_SECTIONS.map((ObjectSection) => (
            <ObjectSection obj={obj} />
          ))}
        </div>
      )}
    </Answered>
  );
}

function Heading({ obj }: ObjectSectionProps) {
  const dump = useDump();
  const { address, labels, dominator } = obj;
  return (
    <div class="object-heading">
      <div class="row">
        <h3>
          <PlaceLink place={{ kind: 'object', address }}>{nameOf(obj)}</PlaceLink>
        </h3>
        <StarButton address={address} />
        <Menu label="Actions for this object" face={<Ellipsis />}>
          {actionsFor(obj).map(({ label, icon, run }) => (
            <MenuItem icon={icon} onClick={() => run(obj, dump)}>
              {label}
            </MenuItem>
          ))}
        </Menu>
      </div>
      <div class="row muted">
        <span class="mono">{address}</span>
        <span class="truncate">{packageOf(obj.classObjectOf ?? obj.className)}</span>
      </div>
      {obj.text === undefined && <Preview obj={obj} />}
      {labels.length > 0 && (
        <div class="object-labels">
          {labels.map((label) => (
            <Badge>{label}</Badge>
          ))}
        </div>
      )}
      <dl class="facts">
        <dt title="What the collector would free if this object went away">Retained</dt>
        <dd>
          <strong>
            <Bytes value={obj.retainedBytes} />
          </strong>
        </dd>
        <dt title="The object alone">Shallow</dt>
        <dd>
          <Bytes value={obj.shallowBytes} />
        </dd>
        <dt title="The nearest object that every chain to this one passes through">Dominator</dt>
        <dd class="truncate">
          {dominator ? (
            <ObjectLink obj={dominator} />
          ) : (
            <span class="muted">
              {obj.strength === 'unreachable' ? 'None: it is garbage' : 'Only the GC roots'}
            </span>
          )}
        </dd>
      </dl>
    </div>
  );
}

function FieldsSection({ obj: { fields, kind, fileNeeded } }: ObjectSectionProps) {
  if (fields.length === 0 && !(fileNeeded && kind === 'instance')) return null;
  return (
    <Fold name="fields" title={kind === 'class' ? 'Static fields' : 'Fields'} count={fields.length}>
      <FieldRows fields={fields} />
      {fileNeeded && <FileWanted />}
    </Fold>
  );
}

function StaticsSection({ obj: { statics } }: ObjectSectionProps) {
  if (statics.length === 0) return null;
  return (
    <Fold name="statics" title="Static fields" count={statics.length} closed>
      <FieldRows fields={statics} />
    </Fold>
  );
}

function ClassSection({ obj }: ObjectSectionProps) {
  return (
    <Fold name="class" title="Class">
      <dl class="facts">
        <dt>Instances</dt>
        <dd class="truncate">
          <ClassLink name={obj.classObjectOf ?? obj.className} full />
        </dd>
        {obj.superclasses.length > 0 && <dt>Extends</dt>}
        {obj.superclasses.map((name) => (
          <dd class="truncate">
            <ClassLink name={name} full />
          </dd>
        ))}
        <dt>Class object</dt>
        <dd class="truncate">
          <ObjectLink obj={obj.classObject} />
        </dd>
        <dt>Loader</dt>
        <dd class="truncate">
          <ObjectLink obj={obj.loader} />
        </dd>
      </dl>
    </Fold>
  );
}
