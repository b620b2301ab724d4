import { RefreshCw } from 'lucide-preact';
import type { ComponentChildren } from 'preact';
import { useEffect, useId, useMemo } from 'preact/hooks';
import { PROVIDER_NAMES, type ProviderName } from '../../../chat/models/model';
import { isLoopback, PROVIDERS } from '../../../chat/models/providers';
import { formatCount } from '../../../heap/wording';
import { Button } from '../../widgets/buttons';
import { Dialog, showDialog } from '../../widgets/dialog';
import { Notice } from '../../widgets/states';
import { reportFailure } from '../../widgets/toast';
import { setupOf } from './settings';
import { SetupForm } from './setup-form';
import './connections.css';

/** Resolves with true once a connection is saved. */
export const showConnections = () => showDialog<boolean>((close) => <ConnectionsDialog close={close} />);

const HINTS: Record<ProviderName, string> = {
  ollama: 'Models that run on your own machine.',
  openrouter: 'Hosted models from many makers. Needs a key.',
  openai: 'llama.cpp, LM Studio, vLLM, or any server with chat completions.',
};

function ConnectionsDialog({ close }: { close(saved?: boolean): void }) {
  const form = useMemo(() => new SetupForm(), []);
  const id = useId();
  useEffect(() => () => void form.close().catch(reportFailure), []);
  const provider = form.provider.value;
  const { server } = form;

  async function save(event: Event) {
    event.preventDefault();
    if (await form.save()) close(true);
  }
  const actions = (
    <>
      {setupOf(provider) && (
        <Button kind="quiet" onClick={() => form.forget()}>
          Forget this connection
        </Button>
      )}
      <span class="spacer" />
      <Button onClick={() => close()}>Cancel</Button>
      <Button kind="primary" type="submit" form={id}>
        Save
      </Button>
    </>
  );
  return (
    <Dialog title="Connections" onClose={() => close()} actions={actions}>
      <form id={id} class="setup-form" onSubmit={save}>
        <Field id={`${id}provider`} label="Provider" hint={HINTS[provider]}>
          <select
            id={`${id}provider`}
            class="input"
            autofocus
            value={provider}
            onChange={({ currentTarget }) => form.choose(currentTarget.value as ProviderName)}
          >
            {PROVIDER_NAMES.map((name) => (
              <option value={name}>{PROVIDERS[name].label}</option>
            ))}
          </select>
        </Field>
        <Field id={`${id}url`} label="Server URL">
          <input
            id={`${id}url`}
            class="input"
            spellcheck={false}
            autocomplete="off"
            value={form.url.value}
            onInput={(event) => {
              form.setUrl(event.currentTarget.value);
              if (isPasted(event) && form.server) void form.list();
            }}
          />
        </Field>
        <Field id={`${id}key`} label="API key">
          <input
            id={`${id}key`}
            class="input"
            type="password"
            autocomplete="off"
            placeholder={provider === 'openrouter' ? 'sk-or-…' : 'Only if the server needs one'}
            value={form.key.value}
            onInput={(event) => {
              form.setKey(event.currentTarget.value);
              if (isPasted(event) && form.server) void form.list();
            }}
          />
        </Field>
        {form.key.value && (
          <div class="setup-hint">
            <label class="row">
              <input
                type="checkbox"
                checked={form.remembersKey.value}
                onChange={({ currentTarget }) => (form.remembersKey.value = currentTarget.checked)}
              />
              Remember the key in this browser
            </label>
            {form.remembersKey.value
              ? 'It is stored unencrypted: anyone who shares this browser profile can read it.'
              : 'It is forgotten when this page closes.'}
            {server?.url.startsWith('http:') &&
              !isLoopback(server.url) &&
              ' Over plain HTTP, others on the network can read it too.'}
          </div>
        )}
        <Field id={`${id}model`} label="Model">
          <ModelChoice id={`${id}model`} form={form} />
          <Button icon={RefreshCw} onClick={() => void form.list({ again: true })}>
            List
          </Button>
        </Field>
        <Field
          id={`${id}context`}
          label="Context window"
          hint={
            provider === 'ollama'
              ? 'In tokens. A larger one remembers more, and takes more memory.'
              : 'In tokens. Set it if the server takes less and does not say so.'
          }
        >
          <input
            id={`${id}context`}
            class="input"
            type="number"
            min={4096}
            max={10_000_000}
            placeholder={`Up to ${formatCount(PROVIDERS[provider].contextTokens)}`}
            value={form.contextTokens.value}
            onInput={({ currentTarget }) => (form.contextTokens.value = currentTarget.value)}
          />
        </Field>
      </form>
      {form.problem.value ? (
        <Notice kind="danger">{form.problem.value}</Notice>
      ) : (
        <Notice>
          Listing contacts this server, and sends nothing from the dump. You are asked before anything from it
          goes to another machine.
        </Notice>
      )}
    </Dialog>
  );
}

/** An address that is typed passes through other servers' addresses on the way. One that is pasted is whole. */
const isPasted = ({ inputType, data }: InputEvent) =>
  inputType === 'insertFromPaste' || (inputType === 'insertText' && (data?.length ?? 0) > 8);

function ModelChoice({ id, form }: { id: string; form: SetupForm }) {
  const [models, model] = [form.models.value, form.model.value];
  const choose = ({ currentTarget }: { currentTarget: { value: string } }) =>
    (form.model.value = currentTarget.value);
  if (models?.length === 0)
    return <input id={id} class="input" placeholder="Type its name" value={model} onInput={choose} />;
  const listed = models ?? (model ? [{ name: model }] : []);
  return (
    <select
      id={id}
      class="input"
      value={model}
      aria-busy={form.busy.value}
      onFocus={() => void form.list()}
      onChange={choose}
    >
      {!model && (
        <option value="">
          {form.busy.value ? 'Asking the server…' : models ? 'Choose one' : 'Not listed yet'}
        </option>
      )}
      {listed.map(({ name, forwardsTo }) => (
        <option key={name} value={name}>
          {forwardsTo ? `${name} (runs in the cloud)` : name}
        </option>
      ))}
    </select>
  );
}

function Field({
  id,
  label,
  hint,
  children,
}: {
  id: string;
  label: string;
  hint?: string;
  children: ComponentChildren;
}) {
  return (
    <>
      <label for={id}>{label}</label>
      <div class="row">{children}</div>
      {hint && <div class="setup-hint">{hint}</div>}
    </>
  );
}
