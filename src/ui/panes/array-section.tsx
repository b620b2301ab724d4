import { Copy } from 'lucide-preact';
import { useState } from 'preact/hooks';
import type { ObjectDescription } from '../../analyses/objects/describe-object';
import { Answered } from '../widgets/answered';
import { IconButton, Segmented } from '../widgets/buttons';
import { copyText } from '../widgets/toast';
import { usePagedAnswer } from '../widgets/use-answer';
import { ValueRow } from './field-rows';
import { Fold } from './fold';
import type { ObjectSectionProps } from './object-pane';
import { Pager, usePaging } from './pager';

const FORMS = {
  values: { label: 'Values', perPage: 20 },
  hex: { label: 'Hex', perPage: 128 },
  text: { label: 'Text', perPage: 4096 },
};
type Form = keyof typeof FORMS;

const HEX_DIGITS_PER_LINE = 16;

export function ArraySection({ obj }: ObjectSectionProps) {
  if (obj.length === undefined && obj.text === undefined) return null;
  return (
    <Fold name="contents" title={obj.text === undefined ? 'Elements' : 'Text'} count={obj.length}>
      <ArrayContents obj={obj} />
    </Fold>
  );
}

/** The usual way to read it comes first. */
function formsOf({ className, kind, text }: ObjectDescription): Form[] {
  if (text !== undefined) return ['text'];
  if (className === 'byte[]') return ['hex', 'text', 'values'];
  if (className === 'char[]') return ['text', 'hex', 'values'];
  return kind === 'primitive array' ? ['values', 'hex'] : ['values'];
}

export function ArrayContents({ obj }: { obj: ObjectDescription }) {
  const forms = formsOf(obj);
  const [form, setForm] = useState(forms[0]);
  const page = usePaging(FORMS[form].perPage);
  const answer = usePagedAnswer('arrayContents', { object: obj.address, as: form, ...page.paging });
  return (
    <>
      {forms.length > 1 && (
        <div class="array-forms">
          <Segmented
            label="Show elements as"
            options={forms.map((value) => ({ value, label: FORMS[value].label }))}
            value={form}
            onChange={setForm}
          />
        </div>
      )}
      <Answered answer={answer}>
        {({ total, elementType, values, hex, text, withheld, offset }) =>
          withheld || total === 0 ? (
            <p class="pane-remark">{withheld ?? 'Empty'}</p>
          ) : (
            <>
              <ul class="plain-list" key={offset}>
                {values?.map((value, at) => (
                  <ValueRow name={`[${offset + at}]`} type={elementType} value={value} />
                ))}
              </ul>
              {hex && <TextBlock text={hexDump(hex, offset, total)} />}
              {text !== undefined && <TextBlock text={text} wrap />}
              <Pager total={total} {...page} />
            </>
          )
        }
      </Answered>
    </>
  );
}

function TextBlock({ text, wrap }: { text: string; wrap?: boolean }) {
  return (
    <div class="text-block">
      <pre class={wrap ? 'wrapped value-text' : undefined} tabIndex={0}>
        {text}
      </pre>
      <IconButton icon={Copy} label="Copy what is shown" onClick={() => copyText(text, 'the text')} />
    </div>
  );
}

/** Each line starts with its first element's index. Bytes are repeated as ASCII. */
function hexDump(hex: string[], offset: number, total: number): string {
  const digits = hex[0]?.length ?? 2;
  const perLine = HEX_DIGITS_PER_LINE / digits;
  const lines = [];
  for (let at = 0; at < hex.length; at += perLine) {
    const line = hex.slice(at, at + perLine);
    const index = String(offset + at).padStart(String(total - 1).length);
    const ascii = line.map((byte) => String.fromCharCode(parseInt(byte, 16))).join('');
    const cells = line.join(' ').padEnd(perLine * (digits + 1));
    lines.push(`${index}  ${cells} ${digits === 2 ? ascii.replace(/[^ -~]/g, '·') : ''}`.trimEnd());
  }
  return lines.join('\n');
}
