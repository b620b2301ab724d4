import { ConsentDialog } from './consent-dialog';

export default function OriginDialog({ origin, answer }: { origin: string; answer(allow: boolean): void }) {
  return (
    <ConsentDialog title="Let this site read your heap dumps?" asker={origin} answer={answer}>
      <p>
        It opened this window, and asks to use Holdfast’s tools. It could read your open and recent dumps,
        with likely credentials masked, read and write notes, and send what it reads anywhere.
      </p>
      <p class="muted">The permission lasts until you withdraw it, under Agent logs.</p>
    </ConsentDialog>
  );
}
